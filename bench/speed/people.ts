/** Who is in the stores, and what they ask. All of it follows from the conversations' file, so every run has the same. */
import type { Dialogue } from '../../dist/eval/data-set.js';
import { itemAt } from '../../dist/platform/lists.js';
import { distinctQueries } from '../support/locomo.js';

export interface Ask {
  userId: string;
  query: string;
}

/** Users who have the same memories: so many of the conversations' turns, from the turn `first` on. */
export interface Cohort {
  userIds: readonly string[];
  first: number;
  memories: number;
}

export interface Crowd {
  cohorts: Cohort[];
  userIds: string[];
  /** The users take turns with questions about their own conversations. No user asks the same twice. */
  asks(count: number): Ask[];
}

/** So many users with so many memories each. Each cohort's turns begin with another conversation. */
export function crowdOf(
  dialogues: readonly Dialogue[],
  users: number,
  memories: number,
  name = 'user',
): Crowd {
  const userIds = Array.from({ length: users }, (_, i) => `${name}-${i}-of-${memories}`);
  const kinds = dialogues.slice(0, users).map((dialogue, i) => ({
    first: dialogues.slice(0, i).flatMap(({ turns }) => turns).length,
    queries: distinctQueries(memories > 1000 || dialogue.questions.length === 0 ? dialogues : [dialogue]),
  }));
  let asked = 0;

  return {
    userIds,
    cohorts: kinds.map(({ first }, kind) => ({
      first,
      memories,
      userIds: userIds.filter((_, i) => i % kinds.length === kind),
    })),
    asks: (count) =>
      Array.from({ length: count }, () => {
        const [user, round] = [asked % users, Math.floor(asked++ / users)];
        return {
          userId: itemAt(userIds, user),
          query: unrepeated(itemAt(kinds, user % kinds.length).queries, round + user),
        };
      }),
  };
}

/** A cohort's share of the turns, which are used over again until there are enough. `round` counts how often. */
export function stretchOf<T>(turns: readonly T[], { first, memories }: Cohort): { item: T; round: number }[] {
  return Array.from({ length: memories }, (_, i) => ({
    item: itemAt(turns, (first + i) % turns.length),
    round: Math.floor((first + i) / turns.length),
  }));
}

/** The text at any position. Once the texts run out they get a number, so that no cache has seen them. */
export function unrepeated(texts: readonly string[], position: number): string {
  const [text, round] = [itemAt(texts, position % texts.length), Math.floor(position / texts.length)];
  return round === 0 ? text : `${text} (${round})`;
}

const ASKED_FACTS = [
  { predicate: 'plan', value: 'Gold', queries: ['Which plan am I on?', 'What is my plan?'] },
  { predicate: 'lives_in', value: 'Lyon', queries: ['Where do I live?', 'Which city do I live in?'] },
  { predicate: 'works_at', value: 'a bakery', queries: ['Where do I work?', 'Who is my employer?'] },
];

/** Twenty facts about a user, of which three are asked for. */
export const PROFILE = [
  ...ASKED_FACTS.map(({ predicate, value }) => ({ predicate, value })),
  ...Array.from({ length: 17 }, (_, i) => ({ predicate: `setting_${i}`, value: `option ${i}` })),
];

export const ASKING_FOR_FACTS = ASKED_FACTS.flatMap(({ queries }) => queries);

export const ASKING_FOR_NOTHING = [
  'Thanks, that is all for today',
  'Good morning, how are you?',
  'Write a haiku about the sea',
  'What is the capital of Portugal?',
  'How do you say "bread" in Italian?',
  'Tell me a joke about cats',
];

/** Each of the users asks each of the queries, in turn. */
export function inTurn(userIds: readonly string[], queries: readonly string[]): Ask[] {
  return queries.flatMap((query) => userIds.map((userId) => ({ userId, query })));
}

/** Gives the texts one by one, without end. */
export function endless(texts: readonly string[]): () => string {
  let given = 0;
  return () => unrepeated(texts, given++);
}

/** Gives the items one by one, and then begins again. */
export function inRotation<T>(items: readonly T[]): () => T {
  let given = 0;
  return () => itemAt(items, given++ % items.length);
}
