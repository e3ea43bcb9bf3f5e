import type { VNode } from 'preact';
import { nameOf, Stored } from '../../parts/display.js';
import type { Who } from '../../session.js';

/** Whom a team's record is about. The server says so only with reveal. */
export function About({ user }: { user: Who | undefined }): VNode {
  if (!user) return <p>It is about one user. Reveal shows which.</p>;
  return (
    <p>
      About <Stored text={nameOf(user)} />
    </p>
  );
}
