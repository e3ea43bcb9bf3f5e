import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../support/files.js';

export const DIALOGUE = {
  userId: 7,
  turns: [
    { content: 'I live in Lyon', sourceId: 1 },
    { content: 'My name is Zorvan. We moved to Tromsø.', sourceId: 2 },
  ],
  questions: [
    { query: 'Where do I live?', evidence: [2], answer: 'Tromsø', stale: ['Lyon'] },
    { query: 'What is my name?', answer: 'Zorvan' },
  ],
};
export const LINE = JSON.stringify(DIALOGUE);

export function saved(content: string | Buffer) {
  const path = join(temporaryFolder(), 'dialogues.jsonl');
  writeFileSync(path, content);
  return path;
}
