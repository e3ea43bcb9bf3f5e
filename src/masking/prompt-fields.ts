/** Turns the texts of a prompt into the fields that detection reads. */
import { PROGRAMMERS_WORD } from '../chat/json-cells.js';
import type { MessageText, MessageTexts } from '../chat/texts.js';
import type { Field } from '../detect/inspection.js';
import { LIMITS } from '../domain/limits.js';
import type { Role } from '../domain/roles.js';
import { invalidField } from '../platform/errors.js';
import { mapWithPauses } from '../platform/pause.js';
import { nameField } from './messages.js';
import type { Spoken } from './questions.js';

export interface PromptFields {
  /** In the order of the prompt. */
  fields: Field[];
  fieldOf(text: MessageText): Field;
  /** The speech of each message, which may answer a question. */
  spoken: Spoken[];
}

export async function promptFields(messages: readonly MessageTexts[]): Promise<PromptFields> {
  // The words of tools' definitions recur, so equal ones share a field.
  const byContent = new Map<string | MessageText, Field>();
  const fields = new Map<MessageText, Field>();
  const spoken: Spoken[] = [];
  for (const { role, texts } of messages) {
    const own: Spoken = { role, name: undefined, parts: [] };
    await mapWithPauses(texts, (text) => {
      const isSpeech = text.part.use === 'speech';
      const made = fieldFor(role, text);
      const content = isSpeech ? text : JSON.stringify(made);
      const field = byContent.get(content) ?? made;
      byContent.set(content, field);
      fields.set(text, field);
      for (const name of possibleNames(text)) byContent.set(JSON.stringify(name), name);
      if (isSpeech) own.parts.push(field);
      if (text.part.use === 'name') own.name = field;
      if (byContent.size > LIMITS.textsPerCall)
        throw invalidField('messages', `may hold at most ${LIMITS.textsPerCall} different texts`);
    });
    spoken.push(own);
  }
  return {
    fields: [...byContent.values()],
    spoken,
    fieldOf(text) {
      const field = fields.get(text);
      if (!field) throw new RangeError('The text is not one of the prompt');
      return field;
    },
  };
}

/** A key with a value of up to three capitalised words. */
const CAPITALISED_VALUE = /"([\w -]{1,40})":\s?"(\p{Lu}[\p{L}'’-]{1,30}(?: \p{Lu}[\p{L}'’-]{1,30}){0,2})"/gu;
const MOST_POSSIBLE_NAMES = 100;

/** The head overlooks a lone surname among numbers, so such a value is also read alone. If it is found, it is masked in the JSON too. */
function possibleNames({ text, isJson }: MessageText): Field[] {
  const found = new Map<string, Field>();
  for (const [pair, key, value = ''] of isJson ? text.matchAll(CAPITALISED_VALUE) : [])
    if (found.set(pair, { text: value, key }).size === MOST_POSSIBLE_NAMES) break;
  return [...found.values()];
}

function fieldFor(role: Role, { text, key, isJson, part: { use, isKey, isChoice } }: MessageText): Field {
  if (use === 'name') return nameField(role, text);
  return {
    text,
    key,
    isJson,
    // Alone, a word such as `celsius` is easily taken for a name.
    patternsOnly: (isKey ?? isChoice ?? false) && PROGRAMMERS_WORD.test(text),
    fromModel: role === 'assistant',
    mayBeRestored: role === 'assistant' || use === 'result',
  };
}
