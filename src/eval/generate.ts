import { list } from '../language/language.js';
import { itemAt } from '../platform/lists.js';
import { HOUR, toIso } from '../platform/time.js';
import type { Dialogue, Turn } from './data-set.js';

/** A fact that changes: how it is first said, how a change is said, and how it is asked for. */
const TOPICS = [
  {
    first: 'I live in _.',
    changes: ['We moved to _ last week.', 'I now live in _.'],
    ask: 'Where do I live?',
    values: list('Lyon, Porto, Leeds, Krakow, Turin, Ghent'),
  },
  {
    first: "I'm on the _ plan.",
    changes: ['I switched to the _ plan.', "I've upgraded to _."],
    ask: 'Which plan am I on?',
    values: list('Starter, Fibre 500, Platinum, Unlimited, Duo'),
  },
  {
    first: 'I work at _.',
    changes: ['I got a new job at _.', 'I work for _ now.'],
    ask: 'Where do I work?',
    values: list('Siemens, Airbus, Spotify, Unilever, Vodafone'),
  },
  {
    first: 'I drive a _.',
    changes: ['I bought a _.', 'My new car is a _.'],
    ask: 'What car do I drive?',
    values: list('Toyota Yaris, Honda Jazz, Skoda Fabia, Volvo V60'),
  },
  {
    first: 'My favourite colour is _.',
    changes: ['My favourite colour is now _.'],
    ask: 'What is my favourite colour?',
    values: list('green, purple, yellow, turquoise'),
  },
];

const TROUBLES = list(
  'the connection dropped twice, the invoice looks too high, the app logs me out, the picture freezes, the parcel has not come, the login page hangs',
);
const TIMES = list(
  'during a video call, late in the evening, right after the update, over the weekend, first thing in the morning',
);
const REMEDIES = list(
  'restarted the line remotely, opened a ticket with the network team, cleared the cached settings, sent a new activation link',
);

const STEPS = 50;
const STEPS_PER_SESSION = 10;
const START = Date.parse('2026-01-05T09:00:00Z');

/** Support conversations of 50 steps, in which facts are stated and then change. The same seed gives the same ones. */
export function generateDialogues(seed: number, users: number): Dialogue[] {
  let state = seed >>> 0;
  const below = (count: number): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = <T>(items: readonly T[]): T => itemAt(items, below(items.length));

  return Array.from({ length: users }, (_, user) => {
    const told = TOPICS.map((topic) => ({ topic, values: [] as string[], sourceId: '' }));
    const turns: Turn[] = [];
    for (let step = 0; step < STEPS; step++) {
      // Each topic comes up early. After that, one step in four changes one.
      const changing =
        step < 2 * told.length
          ? step % 2 === 0
            ? told[step / 2]
            : undefined
          : below(4) === 0
            ? pick(told)
            : undefined;
      const unused = changing?.topic.values.filter((value) => !changing.values.includes(value)) ?? [];
      let content = `Another thing: ${pick(TROUBLES)} ${pick(TIMES)}.`;
      if (changing && unused.length > 0) {
        const value = pick(unused);
        content = (
          changing.values.length === 0 ? changing.topic.first : pick(changing.topic.changes)
        ).replace('_', value);
        changing.values.push(value);
        changing.sourceId = `u${step}`;
      }
      const when = {
        sessionId: `s${Math.floor(step / STEPS_PER_SESSION)}`,
        at: toIso(START + step * 7 * HOUR),
      };
      const reply =
        unused.length > 0
          ? 'Thank you, I have made a note of that on your account.'
          : `Sorry about that. I have ${pick(REMEDIES)}.`;
      turns.push(
        { ...when, role: 'user', content, sourceId: `u${step}` },
        { ...when, role: 'assistant', content: reply, sourceId: `a${step}` },
      );
    }
    const questions = told.map(({ topic, values, sourceId }) => ({
      query: topic.ask,
      evidence: [sourceId],
      answer: values.at(-1),
      stale: values.slice(0, -1),
      after: [],
    }));
    return { userId: `generated-${user}`, turns, questions };
  });
}
