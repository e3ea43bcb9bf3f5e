import type { Blind, MaskedText } from '../../domain/brands.js';
import { holdsAt, THE_USER } from '../../domain/facts.js';
import { distinct } from '../../domain/lists.js';
import type { MemoryBody, MemoryRecord } from '../../domain/records.js';
import type { Instant } from '../../domain/time.js';
import { formatToken } from '../../domain/tokens.js';
import type { Claim, Companion } from '../../language/fact-rules.js';
import { valueIdsIn } from '../../vault/masking.js';
import { composed } from '../../vault/passages.js';
import type { OpenSpace } from '../../vault/spaces.js';
import { claimsIn } from './claims.js';
import { entityKey } from './entities.js';
import { sourceOf } from './sources.js';
import type { Statement } from './statements.js';
import type { Timelines } from './timelines.js';

export interface Said {
  record: MemoryRecord;
  body: MemoryBody;
}

const CONFIDENCE = 0.9;

/** To like a thing is to stop disliking it. */
const OPPOSITES = new Map([
  ['likes', 'dislikes'],
  ['dislikes', 'likes'],
]);

/** Only a user's own words state facts: not the assistant's, not a tool's, not an event, and not a document. */
export function statesFacts({ record, body }: Said): boolean {
  if (body.title !== undefined || body.document !== undefined) return false;
  return body.role === 'user' && (record.kind === 'message' || record.kind === 'note');
}

/** Turns what users said of themselves into facts. */
export class Extraction {
  /** The facts that were stated or confirmed, in order. */
  readonly ids = new Set<string>();

  constructor(
    private readonly timelines: Timelines,
    private readonly space: OpenSpace,
    private readonly now: Instant,
  ) {}

  async readAll(messages: readonly Said[]): Promise<void> {
    const spoken = messages.filter(statesFacts);
    const speakers = distinct(
      spoken.flatMap(({ body }) => (body.name === null ? [] : [entityKey(this.space, body.name)])),
    );
    for (const said of spoken.toSorted((a, b) => a.record.at - b.record.at)) {
      await this.place(said, claimsIn(said.body.text), {
        inCompany: speakers.length > 1,
        confidence: CONFIDENCE,
      });
    }
  }

  /** Places one message's claims in the graph. `inCompany` says that others spoke in the same call. */
  async place(
    said: Said,
    claims: readonly Claim[],
    { inCompany, confidence }: { inCompany: boolean; confidence: number },
  ): Promise<void> {
    if (claims.length === 0) return;
    const { record, body } = said;
    const speaker = await this.#subjectFor(body.name, inCompany);
    // A message that is dated in the future still says what is true now.
    const at = Math.min(record.at, this.now);
    const statementOf = (
      subject: string,
      predicate: string,
      value: string,
      rest: Partial<Statement> = {},
    ): Statement => ({
      subject: composed(subject),
      predicate: composed(predicate),
      value: composed(value),
      valueIds: valueIdsIn([subject, value], this.space.values).filter((id) => record.valueIds.includes(id)),
      validFrom: at,
      at,
      keepUntil: null,
      confidence,
      agent: body.agent,
      sources: [sourceOf(this.space, record)],
      speaker: subject === THE_USER && body.name !== null ? entityKey(this.space, body.name) : null,
      ...rest,
    });
    const state = async (statement: Statement): Promise<void> => {
      const id = await this.timelines.state(statement);
      if (id !== null) this.ids.add(id);
    };

    for (const { about: mentioned, predicate, value, ended = false, topic = null } of claims) {
      const known =
        mentioned?.noun === '' ? await this.#companionCalled(speaker, mentioned.name ?? '', at) : undefined;
      if (known === null) continue;
      const about = known?.about ?? mentioned;
      const subject = known?.entity ?? (about ? await this.#entityFor(speaker, about, at) : speaker);
      if (about) {
        const link = statementOf(speaker, about.link, about.noun, { object: subject });
        if (ended && predicate === '') {
          await this.timelines.end(link);
          continue;
        }
        await state(link);
        if (about.name !== undefined) await state(statementOf(subject, 'name', about.name));
      }
      if (predicate === '') continue;
      const statement = statementOf(subject, predicate, value, { topic });
      await (ended ? this.timelines.end(statement) : state(statement));
      const opposite = OPPOSITES.get(predicate);
      if (opposite && !ended) await this.timelines.end(statementOf(subject, opposite, value));
    }
  }

  /** The first person to speak alone is "the user". Anybody else is a subject under their own name. */
  async #subjectFor(name: MaskedText | null, inCompany: boolean): Promise<string> {
    if (name === null) return THE_USER;
    const { space } = this;
    const [first = ''] = space.values.restore(name).split(' ');
    const namesakes = space.values
      .bearersOf(first)
      .map((number) => formatToken({ type: 'PERSON', number, variant: 0 }));
    // "Anna" may be "Anna Keller", but "Anna Schmidt" is not.
    const aliases = [
      name,
      ...namesakes.filter((token) => [token, name].some((text) => !space.values.restore(text).includes(' '))),
    ];
    const keys: Blind[] = aliases.map((alias) => entityKey(space, alias));

    const theUser = (await this.timelines.about(THE_USER)).find(({ body }) => body.speaker !== null)?.body
      .speaker;
    if (theUser) return keys.includes(theUser) ? THE_USER : name;
    return inCompany || (await this.timelines.about(name)).length > 0 ? name : THE_USER;
  }

  /** The owner's relative or pet with this name. Null when there is none: then the sentence is about a stranger. */
  async #companionCalled(
    owner: string,
    name: string,
    at: Instant,
  ): Promise<{ about: Companion; entity: string } | null> {
    const key = entityKey(this.space, name);
    for (const { record, body } of await this.timelines.about(owner)) {
      if (body.entity === null || !holdsAt(record.edge, at)) continue;
      const named = (await this.timelines.about(body.entity)).some(
        (fact) => fact.body.predicate === 'name' && fact.record.edge.object === key,
      );
      if (named)
        return {
          about: { noun: body.value, link: body.predicate as Companion['link'] },
          entity: body.entity,
        };
    }
    return null;
  }

  /** "dog" for the user's first, "dog 2" for one with another name, and "[PERSON_2]'s dog" for somebody else's. */
  async #entityFor(owner: string, { noun, link, name }: Companion, at: Instant): Promise<string> {
    const base = owner === THE_USER ? noun : `${owner}'s ${noun}`;
    if (name === undefined || link === 'partner') return base;
    for (let number = 1; ; number++) {
      const entity = number === 1 ? base : `${base} ${number}`;
      const names = (await this.timelines.about(entity)).filter(
        ({ record, body }) =>
          body.predicate === 'name' && (holdsAt(record.edge, at) || record.edge.validFrom > at),
      );
      if (
        names.length === 0 ||
        names.some(({ record }) => record.edge.object === entityKey(this.space, name))
      )
        return entity;
    }
  }
}
