import type { Blind, MaskedText } from '../domain/brands.js';
import { holdsAt, THE_USER } from '../domain/facts.js';
import { formatToken } from '../domain/tokens.js';
import type { Companion } from '../language/facts/rules.js';
import type { Instant } from '../platform/time.js';
import { entityKey } from '../vault/entity-keys.js';
import type { OpenSpace } from '../vault/spaces.js';
import type { Timelines } from './timelines.js';

/** Maps a speaker, or a relative or pet that they mention, to a subject of the graph. */
export class Subjects {
  constructor(
    private readonly timelines: Timelines,
    private readonly space: OpenSpace,
  ) {}

  /** The first person to speak alone is "the user". Anybody else is a subject under their own name. */
  async ofSpeaker(name: MaskedText | null, inCompany: boolean): Promise<string> {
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

  /** Null for a bare name that none of the owner's relatives or pets has: that is a stranger. */
  async ofCompanion(
    owner: string,
    about: Companion,
    at: Instant,
  ): Promise<{ about: Companion; entity: string } | null> {
    const known = about.name === undefined ? null : await this.#companionCalled(owner, about.name, at);
    if (about.noun === '' || known?.about.link === about.link) return known;
    return { about, entity: await this.#entityFor(owner, about, at) };
  }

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
