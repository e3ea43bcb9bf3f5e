import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Dialogue } from '../../src/eval/data-set.js';
import type { Setting } from '../../src/eval/judge.js';
import { readDialogues } from '../../src/eval/read.js';
import { readLocomo } from '../support/locomo.js';

export interface RecallSet {
  name: string;
  file: string;
  /** With a `topK` the set is scored by its evidence, and without by its needed strings. */
  setting: Setting;
  read: (file: string) => Dialogue[];
}

const TALK: Setting = { maxTokens: 500, reveal: true, characters: 2000 };

/** `path` is the folder of the sets, or LoCoMo's file. */
export function setsIn(path: string): RecallSet[] {
  const [folder, locomo] = statSync(path).isFile()
    ? [dirname(path), path]
    : [path, join(path, 'locomo.json')];
  const blind = fileURLToPath(new URL('../data/talks-blind.jsonl', import.meta.url));
  const read = readDialogues;
  return [
    { name: 'talks', file: join(folder, 'talks.jsonl'), setting: TALK, read },
    { name: 'blind', file: blind, setting: TALK, read },
    { name: 'prefeval', file: join(folder, 'prefeval.jsonl'), setting: { topK: 5 }, read },
    { name: 'longmemeval', file: join(folder, 'longmemeval.jsonl'), setting: { topK: 10 }, read },
    { name: 'locomo', file: locomo, setting: { topK: 10 }, read: readLocomo },
  ];
}
