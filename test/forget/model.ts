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

  /** The old text stays in the model as a deleted message, which its facts now rest on. */
  correct(said: Said, text: Pick<Said, 'marker' | 'email'>) {
    const old = { ...said, id: `before ${text.marker}`, deleted: true };
    this.said.push(old);
    for (const fact of this.stated)
      fact.sources = fact.sources.map((source) => (source === said ? old : source));
    Object.assign(said, text);
  }

  /** `ids` are those of the merge's reply. */
  takeCopies(guest: ModelUser, ids: Record<string, string>) {
    const copyOf = <Item extends { id: string }>(item: Item) => ({ ...item, id: ids[item.id] });
    const said = new Map(guest.memories.map((original) => [original, copyOf(original)]));
    const aside = [...guest.asideAt('/memories'), ...guest.asideAt('/tasks')].map(copyOf);
    // A superseded fact is not copied once its time as history is over.
    const stated = guest.facts
      .filter(({ id, superseded }) => ids[id] || !superseded)
      .map((fact) => ({
        ...copyOf(fact),
        sources: fact.sources.flatMap((source) => said.get(source) ?? []),
      }));
    this.said.push(...said.values());
    this.aside.push(...aside);
    this.stated.push(...stated);
    for (const { id } of [...said.values(), ...aside]) this.kept.add(id);
    this.exists = true;
  }

  beginErasure(id: string) {
    this.erasure = { id, keyGone: !this.hold };
    for (const { sessionId } of [...this.said, ...this.aside]) this.close(sessionId);
  }

  endErasure() {
    Object.assign(this, { said: [], aside: [], stated: [], exists: false, erasure: undefined });
  }
}
