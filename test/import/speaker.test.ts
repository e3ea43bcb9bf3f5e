import { expect, it } from 'vitest';
import { entriesIn, jsonLines } from './support.js';

const speakersIn = (content: string) =>
  entriesIn(content, { user: 'u' }).map((entry) =>
    'message' in entry
      ? [entry.message.role, entry.message.name].join(' ').trim()
      : 'reason' in entry && entry.reason,
  );

const disagree = (user: string, bot: string) =>
  expect.stringContaining(`${user} names the user, and ${bot} names a bot`);

it.each([
  [{ role: 'Juno', role_type: 'assistant' }, 'assistant Juno'],
  [{ role: 'customer', role_type: 'assistant' }, 'assistant'],
  [{ role: 'human', role_type: 'user' }, 'user'],
  [{ role: null, role_type: 'system' }, 'system'],
  [{ role: 'ai', role_type: 'norole' }, 'assistant'],
  [{ role: 'Juno', role_type: 'norole' }, expect.stringMatching(/^role: must be/)],
  [{ role_type: 'wizard' }, expect.stringMatching(/^role_type: must be/)],
  [{ role: 'assistant', name: 'Juno' }, 'assistant Juno'],
  [{ type: 'message', bot_id: 'B024BE7LH' }, 'assistant'],
  [{ subtype: 'bot_message', username: 'deploybot' }, 'assistant deploybot'],
  [{ sender: 'Juno', is_bot: true }, 'assistant Juno'],
  [{ role: '', bot_id: 'B1' }, 'assistant'],
  [{ type: 'message', bot_id: null, subtype: 'thread_broadcast', is_bot: false }, 'user'],
  [{ bot_id: 'NULL' }, 'user'],
  [{ role: 'user', bot_id: 'shop-7' }, 'user'],
  [{ role: 'user', bot_id: 'B1' }, disagree('role', 'bot_id')],
  [{ role_type: 'user', subtype: 'bot_message' }, disagree('role_type', 'subtype')],
  [{ role: 'user', sender: 'bot' }, disagree('role', 'sender')],
  [{ role: 'user', sender_type: 'bot' }, disagree('role', 'sender_type')],
  [{ role: 'assistant', type: 'human' }, disagree('type', 'role')],
  [{ role: 'agent', sender_type: 'human' }, 'assistant'],
  [{ role: 'user', sender: 'Support' }, 'user'],
  [{ sender_type: 'bot' }, 'assistant'],
  [{ sender: 'Ottilie' }, 'user Ottilie'],
  [{}, 'user'],
])('reads the speaker of %j alike in JSON, JSON lines and CSV', (fields, expected) => {
  const row = { text: 'I live in Ghent', ...fields };
  const csv = `${Object.keys(row).join(',')}\n${Object.values(row).join(',')}\n`;
  for (const content of [JSON.stringify([row]), jsonLines([row]), csv])
    expect(speakersIn(content)).toEqual([expected]);
});

it("takes a row that ends before the columns that mark a bot as a person's", () => {
  expect(speakersIn('text,bot_id\nHello\nHi,B1')).toEqual(['user', 'assistant']);
});
