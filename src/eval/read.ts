import { readFileSync } from 'node:fs';
import { parse } from '../contract/parse.js';
import { codeOf, invalidField, MemveilError, SetupError } from '../domain/errors.js';
import { isObject } from '../domain/json.js';
import { decodeText } from '../domain/text-file.js';
import { Dialogue } from './data-set.js';
import { readLocomo } from './locomo.js';

/** Reads dialogues as JSON lines, as one JSON value, or in LoCoMo's format. */
export function readDialogues(path: string): Dialogue[] {
  let place = '';
  try {
    const text = decodeText(readFileSync(path));
    const whole = parsed(text);
    if (Array.isArray(whole) && isObject(whole[0]) && 'conversation' in whole[0]) return readLocomo(whole);

    const items =
      whole === undefined ? text.split(/\r\n?|\n/) : [whole].flat().map((item) => JSON.stringify(item));
    const users = new Set<string>();
    const dialogues = items.flatMap((item, index) => {
      place = `, ${whole === undefined ? 'line' : 'dialogue'} ${index + 1}`;
      if (item.trim() === '') return [];
      const json = parsed(item);
      if (json === undefined) throw invalidField('the line', 'is not valid JSON');
      return [checked(parse(Dialogue, json, 'the line'), users)];
    });
    place = '';
    if (dialogues.every(({ questions }) => questions.length === 0))
      throw invalidField('the file', 'holds no questions');
    return dialogues;
  } catch (error) {
    const code = codeOf(error);
    const reason =
      error instanceof MemveilError
        ? error.message
        : code === 'ENOENT'
          ? 'there is no such file'
          : code?.startsWith('ERR_ENCODING')
            ? 'it is not in UTF-8 or UTF-16. Save it as UTF-8'
            : code;
    throw new SetupError(`${path}${place}: ${reason}.`);
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function checked(dialogue: Dialogue, users: Set<string>): Dialogue {
  if (users.has(dialogue.userId)) throw invalidField('userId', 'is that of an earlier dialogue');
  users.add(dialogue.userId);
  const ids = dialogue.turns.map(({ sourceId }) => sourceId);
  const repeated = ids.findIndex((id, index) => id !== undefined && ids.indexOf(id) < index);
  if (repeated >= 0) throw invalidField(`turns[${repeated}].sourceId`, 'is that of an earlier turn');
  const unfounded = dialogue.questions.findIndex(({ evidence }) => evidence.some((id) => !ids.includes(id)));
  if (unfounded >= 0)
    throw invalidField(`questions[${unfounded}].evidence`, 'names a sourceId that no turn has');
  return dialogue;
}
