/** What memveil should hold for one user, in the simplest form that can say so. It knows no store, sweep or fault. */
import { DAY } from '../../src/platform/time.js';

export interface Said {
  id: string;
  /** A word that no other record has. */
  marker: string;
  email: string | undefined;
  sessionId: string;
  tag: string;
  agent: string;
  at: number;
  expiresAt: number;
  explicit: boolean;
  deleted?: boolean;
}

export interface Stated {
  id: string;
  marker: string;
  at: number;
  sources: Said[];
  superseded?: boolean;
  deleted?: boolean;
}

/** A team's note about the user, or a task. */
export interface Aside extends Said {
  route: '/memories' | '/tasks';
}

export class ModelUser {
  aside: Aside[] = [];
  said: Said[] = [];
  stated: Stated[] = [];
  exists = false;
  hold: string | undefined;
  /** What was live when the hold was placed, or written since. */
  kept = new Set<string>();
  erasure: { id: string; keyGone: boolean } | undefined;
  suppressed = false;
  readonly closedUntil = new Map<string, number>();

  constructor(
    readonly tenant: string,
    readonly userId: string,
    private readonly time: { now: number },
  ) {}

  get memories() {
    return this.erasure
      ? []
      : this.said.filter(({ deleted, expiresAt }) => !deleted && expiresAt > this.time.now);
  }

  asideAt(route: Aside['route']) {
    return this.aside.filter(
      (item) => item.route === route && this.mayBeQuoted(item) && item.expiresAt > this.time.now,
    );
  }

  /** Current or not. A source that ages out by its class still supports its fact. */
  get facts() {
    const isSupported = ({ sources }: Stated) =>
      sources.length === 0 || sources.some((source) => this.mayBeQuoted(source));
    return this.erasure ? [] : this.stated.filter((fact) => !fact.deleted && isSupported(fact));
  }

  mayBeQuoted({ deleted, explicit, expiresAt }: Said) {
    return !this.erasure && !deleted && !(explicit && expiresAt <= this.time.now);
  }

  /** The status of a write. */
  answerTo(sessionId?: string) {
    if (this.erasure || this.suppressed) return 409;
    return (this.closedUntil.get(sessionId) ?? 0) > this.time.now ? 410 : 201;
  }

  close(sessionId: string) {
    this.closedUntil.set(sessionId, this.time.now + DAY);
  }

  forget({ sessionId, tag, agent, value, after }: Record<string, string | undefined>) {
    const since = after === undefined ? undefined : Date.parse(after);
    for (const said of [...this.said, ...this.aside]) {
      const byValue = value !== undefined && said.email === value;
      said.deleted ||=
        said.sessionId === sessionId ||
        said.tag === tag ||
        said.agent === agent ||
        byValue ||
        said.at >= since;
    }
    for (const fact of this.stated)
      fact.deleted ||= agent === 'crm' || (fact.sources.length === 0 && fact.at >= since);
    if (sessionId !== undefined) this.close(sessionId);
  }

  beginErasure(id: string) {
    this.erasure = { id, keyGone: !this.hold };
    for (const { sessionId } of [...this.said, ...this.aside]) this.close(sessionId);
  }

  endErasure() {
    Object.assign(this, { said: [], aside: [], stated: [], exists: false, erasure: undefined });
  }
}
