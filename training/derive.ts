/** Examples that are made from other examples. Each stays in the fold of what it came from. */
import type { Question, Turn } from '../src/eval/data-set.js';
import { termsOf } from '../src/language/terms.js';
import { wordsIn } from '../src/language/words.js';
import { STANDING_KINDS, type QueryKind, type Salience, type StatementKind } from '../src/models/heads.js';
import { chunks, distinct, groupBy } from '../src/platform/lists.js';
import { DAY, MINUTE, toIso } from '../src/platform/time.js';
import type { Example, Examples, StatementExample, TrainingDialogue } from './examples.js';
import type { Random } from './random.js';

const LASTING: readonly StatementKind[] = [...STANDING_KINDS, 'preference'];

/** About one passage. */
const LONGEST_EXAMPLE = 600;

/** What a dialogue's question wants, by its kind. */
const WANTS: Record<string, readonly QueryKind[] | undefined> = {
  fact: ['fact', 'history'],
  changed: ['fact', 'history'],
  several: ['fact', 'history'],
  past: ['history'],
  told: ['history'],
  when: ['history'],
  followup: ['followup'],
  implicit: ['request', 'fact'],
  none: ['none'],
};

/** What a message says, by the kind of a question that it answers. */
const SAYS: Record<string, readonly StatementKind[] | undefined> = {
  changed: ['change'],
  implicit: LASTING,
  fact: [...LASTING, 'other'],
};

export function queriesIn({ dialogues, statements }: Examples): Example<QueryKind>[] {
  return [
    ...dialogues.flatMap(({ questions, fold }) =>
      questions.flatMap(({ query: text, kind = '' }) =>
        WANTS[kind] ? [{ text, labels: WANTS[kind], fold }] : [],
      ),
    ),
    ...statements.flatMap(({ request: text, fold }) =>
      text ? [{ text, labels: ['request' as const], fold }] : [],
    ),
  ];
}

/** The user's messages in the talks. One that no question needs may still state a taste, but nothing standing. */
export function statementsIn({ dialogues }: Examples): Example<StatementKind>[] {
  return dialogues
    .filter(({ style }) => style === 'talks')
    .flatMap(({ turns, questions, fold }) =>
      turns
        .filter(({ role }) => role === 'user')
        .map(({ content: text, sourceId = '' }) => {
          const kinds = questions
            .filter(({ evidence }) => evidence.includes(sourceId))
            .map(({ kind }) => kind);
          const said = Object.keys(SAYS).find((kind) => kinds.includes(kind));
          return { text, labels: SAYS[said ?? ''] ?? ['other'], fold };
        }),
    );
}

/** Every short message of the dialogues, by whether a question needs it. */
export function saliencesIn({ dialogues }: Examples): Example<Salience>[] {
  return dialogues.flatMap(({ turns, questions, fold }) => {
    const needed = new Set(questions.flatMap(({ evidence }) => evidence));
    return turns
      .filter(({ content }) => content.length <= LONGEST_EXAMPLE)
      .map(({ content: text, sourceId = '' }) => ({
        text,
        fold,
        labels: [needed.has(sourceId) ? 'salient' : 'idle'],
      }));
  });
}

/** The same, typed another way. */
export function varied<Label extends string>(example: Example<Label>, random: Random): Example<Label> {
  const { text } = example;
  const at = Math.floor(random.next() * text.length);
  const variation = random.pick([
    text.toLowerCase().replace(/[?!.,¿¡]/g, ''),
    `${text.slice(0, 1).toUpperCase()}${text.slice(1).replace(/[?!.]*$/, random.pick(['?', '.']))}`,
    text.slice(0, at) + text.slice(at + 1),
    text
      .normalize('NFD')
      .replace(/(?<=[a-z])\p{M}/giu, '')
      .normalize('NFC'),
  ]);
  return { ...example, text: variation.toWellFormed() };
}

/** Agents often ask in two or three bare words, and those are always a search. One query in five gives such an example. */
export function asKeywords(example: Example<QueryKind>, random: Random): Example<QueryKind>[] {
  if (random.next() > 0.2 || example.labels.some((label) => label === 'none' || label === 'followup'))
    return [];
  const words = wordsIn(example.text).filter(
    ({ text }) => text.length > 3 && termsOf(text, example.text).length > 0,
  );
  const text = words
    .slice(-random.pick([1, 2, 2, 3]))
    .map((word) => word.text)
    .join(' ');
  return text === '' ? [] : [{ ...example, text, labels: ['fact', 'history'] }];
}

const STATEMENTS_OF_A_PERSON = 14;
const START = Date.parse('2026-01-05T09:00:00Z');

/** People who state their tastes and needs amid other talk, and later ask for help without mentioning them. */
export function requestDialogues({ statements, dialogues }: Examples, random: Random): TrainingDialogue[] {
  const groups = groupBy(statements, ({ language, fold }) => `${language}-${fold}`);
  return [...groups].flatMap(([group, own]) => {
    const { language, fold } = own[0]!;
    const idle = own.filter(({ labels }) => labels.includes('other')).map(({ text }) => text);
    const replies = dialogues
      .filter((dialogue) => dialogue.language === language)
      .flatMap(({ turns }) => turns.filter(({ role }) => role === 'assistant').map(({ content }) => content));

    function session({ text }: StatementExample, number: number): Turn[] {
      const said = random.shuffled([text, random.pick(idle), random.pick(idle)]);
      return said
        .flatMap((content) => [
          { role: 'user' as const, content, sourceId: content === text ? `statement-${number}` : undefined },
          { role: 'assistant' as const, content: random.pick(replies.length > 0 ? replies : idle) },
        ])
        .map((turn, i) => ({
          ...turn,
          sessionId: `session-${number}`,
          at: toIso(START + number * 6 * DAY + i * MINUTE),
        }));
    }
    const asking = ({ request }: StatementExample, number: number): Question => ({
      query: request,
      kind: 'implicit',
      evidence: [`statement-${number}`],
      stale: [],
      after: [],
    });

    return chunks(random.shuffled(own.filter(({ request }) => request !== '')), STATEMENTS_OF_A_PERSON).map(
      (stated, i) => ({
        userId: `${group}-${i}`,
        language,
        fold,
        style: 'requests',
        turns: stated.flatMap(session),
        questions: stated.map(asking),
      }),
    );
  });
}

const LOOKUPS = 12;

/** The same dialogue, also asked for rare words of its messages, whoever said them and however idly. */
export function withLookups(dialogue: TrainingDialogue, random: Random): TrainingDialogue {
  const turns = dialogue.turns.map((turn, i) => ({ ...turn, sourceId: turn.sourceId ?? `turn-${i}` }));
  const wordsOf = ({ content }: Turn): string[] =>
    distinct(wordsIn(content).flatMap(({ text }) => (text.length > 4 ? [text.toLowerCase()] : [])));
  const having = groupBy(
    turns.flatMap((turn) => wordsOf(turn).map((word) => ({ word, id: turn.sourceId }))),
    ({ word }) => word,
  );
  const lookups = random
    .shuffled(turns)
    .slice(0, LOOKUPS)
    .flatMap((turn): Question[] => {
      const rare = wordsOf(turn).filter((word) => having.get(word)!.length === 1 && termsOf(word).length > 0);
      const query = random
        .shuffled(rare)
        .slice(0, random.pick([1, 2]))
        .join(' ');
      return query === '' ? [] : [{ query, kind: 'lookup', evidence: [turn.sourceId], stale: [], after: [] }];
    });
  return { ...dialogue, turns, questions: [...dialogue.questions, ...lookups] };
}
