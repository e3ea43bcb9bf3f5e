/** Takes the texts out of a message for masking, and puts the masked texts back in. */
import { LIMITS } from '../domain/limits.js';
import type { Role } from '../domain/roles.js';
import { parseExact, stringifyExact } from './exact-json.js';
import { UnreadableMessage } from './files.js';
import { isJsonText, quoteBareTokens } from './json-cells.js';
import type { Part } from './part.js';
import type { ReadMessage } from './read-message.js';

/** A part as one string to mask. A tool's data is read as a whole, because one field may explain the next. */
export interface MessageText {
  part: Part;
  text: string;
  isJson: boolean;
  /** The name of a field that is no speech, which tells detection what its value may be. */
  key: string | undefined;
}

export interface MessageTexts {
  role: Role;
  texts: MessageText[];
  media: readonly string[];
}

export function textsOf({ role, parts, media }: ReadMessage): MessageTexts {
  return { role, media, texts: parts.map(textOf).filter(({ text }) => text.trim() !== '') };
}

function textOf(part: Part): MessageText {
  const { use, path, value, file, isKey } = part;
  const text = file?.read() ?? (typeof value === 'string' ? value.toWellFormed() : stringifyExact(value));
  if (text.length > LIMITS.partLength)
    throw new UnreadableMessage(
      `A part of the prompt has ${text.length} characters, and at most ${LIMITS.partLength} can be masked.`,
    );
  const isJson = isJsonText(text);
  const key = path.findLast((step) => typeof step === 'string')?.slice(0, LIMITS.idLength);
  return { part, text, isJson, key: use !== 'other' || file || isKey || isJson ? undefined : key };
}

/** A copy of the message with its texts masked. A number that is masked becomes a string. */
export function withTexts<Message extends object>(
  { message, repeats }: ReadMessage<Message>,
  { texts }: MessageTexts,
  maskedOf: (text: MessageText) => string,
): Message {
  const changes = texts.flatMap((one) => {
    const { part, text, isJson } = one;
    const masked = maskedOf(one);
    if (masked === text) return [];
    const valid = isJson ? quoteBareTokens(masked) : masked;
    return {
      ...part,
      value:
        part.file?.write(valid) ?? (isJson && typeof part.value !== 'string' ? parseExact(valid) : valid),
    };
  });
  const copy = withValues(message, [
    ...changes.filter(({ isKey }) => !isKey),
    ...repeats.map((path) => ({ path, value: undefined })),
  ]);
  // Keys are renamed last, and the innermost first, so that every path still leads to its field.
  return withValues(copy, changes.filter(({ isKey }) => isKey).toReversed());
}

/** Copies only the objects on the way to each change. An undefined value removes its field, and a key's value renames it. */
export function withValues<Message extends object>(
  message: Message,
  changes: readonly Pick<Part, 'path' | 'value' | 'isKey'>[],
): Message {
  const root = { ...message };
  const copies = new Set<unknown>();
  for (const { path, value, isKey } of changes) {
    let holder: object = root;
    for (const key of path.slice(0, -1)) {
      const inner = Reflect.get(holder, key) as object;
      const copy = copies.has(inner)
        ? inner
        : Array.isArray(inner)
          ? [...(inner as unknown[])]
          : { ...inner };
      copies.add(copy);
      Reflect.set(holder, key, copy);
      holder = copy;
    }
    const last = path.at(-1) ?? '';
    if (isKey) Reflect.set(holder, String(value), Reflect.get(holder, last));
    if (value === undefined || isKey) Reflect.deleteProperty(holder, last);
    else Reflect.set(holder, last, value);
  }
  return root;
}
