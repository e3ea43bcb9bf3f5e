/** Turns the texts of a prompt into the fields that detection reads. */
import type { MessageText, MessageTexts } from '../chat/texts.js';
import type { Field } from '../detect/inspection.js';
import { LIMITS } from '../domain/limits.js';
import type { Role } from '../domain/records.js';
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

/** A key such as `first_name`, or a schema's choice such as `celsius`. Alone, such a word is easily taken for a name. */
const PROGRAMMERS_WORD = /^[a-z_$][\w$-]*$/;
const SCHEMA_CHOICES = new Set<string | undefined>(['enum', 'const', 'default']);
/** A small number, a decimal, or a time in seconds or milliseconds since 1970. Only its key can make it personal. */
const MEASURE = /^-?(?:\d{1,3}|\d+\.\d+|1\d{9}|1\d{12})$/;

export async function promptFields(messages: readonly MessageTexts[]): Promise<PromptFields> {
  // The keys and values of a tool's data recur, so equal ones share a field.
  const byContent = new Map<string | MessageText, Field>();
  const fields = new Map<MessageText, Field>();
  const spoken: Spoken[] = [];
  for (const { role, texts } of messages) {
    const own: Spoken = { role, name: undefined, parts: [] };
    await mapWithPauses(texts, (text) => {
      const isSpeech = text.use === 'speech' && text.key === undefined && !text.isKey;
      const made = fieldFor(role, text);
      const content = isSpeech ? text : JSON.stringify(made);
      const field = byContent.get(content) ?? made;
      byContent.set(content, field);
      fields.set(text, field);
      if (isSpeech) own.parts.push(field);
      if (text.use === 'name') own.name = field;
      if (byContent.size > LIMITS.textsPerCall)
        throw invalidField(
          'messages',
          `may hold at most ${LIMITS.textsPerCall} different strings and numbers`,
        );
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

function fieldFor(role: Role, { text, use, key, isKey }: MessageText): Field {
  if (use === 'name') return nameField(role, text);
  const isCode = isKey ?? (use === 'other' && SCHEMA_CHOICES.has(key));
  return {
    text,
    key: key === '' ? undefined : key,
    patternsOnly: isCode ? PROGRAMMERS_WORD.test(text) : key !== undefined && MEASURE.test(text),
    fromModel: role === 'assistant',
    mayBeRestored: !isKey && (role === 'assistant' || use === 'result'),
  };
}
