import type { VNode } from 'preact';
import { Needs } from '../../parts/display.js';
import { useSession, type Who } from '../../session.js';

/** The actions that show personal values to somebody. */
export const DISCLOSURES = 'reveal,export';

/** Opens the audit trail of one person. A ref still finds their entries after they are erased. */
export function AuditLink({ who: { userId, ref } }: { who: Who }): VNode {
  const { kept, may } = useSession();
  if (!may('audit:read')) return <Needs scope="audit:read" to="see who saw their data" />;
  const person = { userId: ref === null ? (userId ?? '') : '', space: ref ?? '' };
  return (
    <>
      <a
        class="button"
        href="#/audit"
        onClick={() => (kept.forms['audit'] = { ...person, actions: DISCLOSURES })}
      >
        Who saw their data
      </a>
      <a class="button" href="#/audit" onClick={() => (kept.forms['audit'] = person)}>
        Their whole audit trail
      </a>
    </>
  );
}
