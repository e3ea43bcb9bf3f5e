import { parse } from '../contract/parse.js';
import { invalidField, safeMessage, SetupError } from '../domain/errors.js';
import { isObject, jsonIn } from '../domain/json.js';
import { readText, whyUnreadable } from '../domain/text-file.js';
import { Dialogue } from './data-set.js';
import { readLocomo } from './locomo.js';

/** Reads dialogues as JSON lines, as one JSON value, or in LoCoMo's format. */
export function readDialogues(path: string): Dialogue[] {
  let place = '';
  try {
    const text = readText(path);
    const whole = jsonIn(text);
    if (Array.isArray(whole) && isObject(whole[0]) && 'conversation' in whole[0]) return readLocomo(whole);

    const items = whole === undefined ? text.split('\n') : [whole].flat().map((item) => JSON.stringify(item));
    const users = new Set<string>();
    const dialogues = items.flatMap((item, index) => {
      place = `, ${whole === undefined ? 'line' : 'dialogue'} ${index + 1}`;
      if (item.trim() === '') return [];
      const json = jsonIn(item);
      if (json === undefined) throw invalidField('the line', 'is not valid JSON');
      return [checked(parse(Dialogue, json, 'the line'), users)];
    });
    place = '';
    if (dialogues.every(({ questions }) => questions.length === 0))
      throw invalidField('the file', 'holds no questions');
    return dialogues;
  } catch (error) {
    throw new SetupError(`${path}${place}: ${whyUnreadable(error) ?? safeMessage(error)}.`);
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
