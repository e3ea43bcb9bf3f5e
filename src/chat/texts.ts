/** Takes the texts out of a message for masking, and puts the masked texts back in. */
import type { Role } from '../domain/records.js';
import { itemAt } from '../platform/lists.js';
import { isJsonText, mapJsonText, mapJsonValue, quoteBareTokens, type JsonText } from './json-texts.js';
import type { Part, Path, ReadMessage, Use } from './read-message.js';

/** One string to mask. Its `path` starts at the message. */
export interface MessageText extends JsonText {
  use: Use;
}

export interface MessageTexts {
  role: Role;
  texts: MessageText[];
  media: readonly string[];
}

export function textsOf({ role, parts, media }: ReadMessage): MessageTexts {
  const texts: MessageText[] = [];
  for (const part of parts)
    mapPart(role, part, (text) => {
      texts.push({
        ...text,
        text: text.text.toWellFormed(),
        use: part.use,
        path: [...holderOf(part), ...text.path],
      });
      return text.text;
    });
  return { role, texts, media };
}

/** A copy of the message with other texts, given in the order of `textsOf`. */
export function withTexts<Message extends object>(
  { message, role, parts, repeats }: ReadMessage<Message>,
  texts: readonly string[],
): Message {
  let next = 0;
  return withValues(message, [
    ...parts.flatMap((part) =>
      changesOf(
        part,
        mapPart(role, part, () => itemAt(texts, next++)),
      ),
    ),
    ...repeats.map((path) => ({ path, value: undefined })),
  ]);
}

/** A part with its key is mapped as an object of one field, which then takes the old field's place. */
function holderOf({ path, withKey }: Part): Path {
  return withKey ? path.slice(0, -1) : path;
}

function changesOf(part: Part, mapped: unknown): { path: Path; value: unknown }[] {
  if (!part.withKey) return [{ path: part.path, value: mapped }];
  const [key, value] = itemAt(Object.entries(mapped as object), 0) as [string, unknown];
  const removal = key === part.path.at(-1) ? [] : [{ path: part.path, value: undefined }];
  return [...removal, { path: [...holderOf(part), key], value }];
}

/** Copies only the objects on the way to each change. An undefined value removes its field. */
export function withValues<Message extends object>(
  message: Message,
  changes: readonly { path: Path; value: unknown }[],
): Message {
  const root = { ...message };
  const copies = new Set<unknown>();
  for (const { path, value } of changes) {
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
    if (value === undefined) Reflect.deleteProperty(holder, last);
    else Reflect.set(holder, last, value);
  }
  return root;
}

function mapPart(
  role: Role,
  { use, path, value, file, withKey }: Part,
  mapText: (text: JsonText) => string,
): unknown {
  const map = (text: JsonText): string => (text.text.trim() === '' ? text.text : mapText(text));
  if (withKey) return mapJsonValue({ [String(path.at(-1))]: value }, map, '');
  const key = use === 'other' && !file ? String(path.findLast((step) => typeof step === 'string')) : '';
  const text = file ? file.read() : value;
  if (typeof text !== 'string') return mapJsonValue(value, map, key);

  const isJson = isJsonText(text);
  // What a person sends is read as one text, because one field of a pasted record may explain the next.
  const isPasted = file !== undefined || (use === 'speech' && role !== 'assistant');
  if (isJson && !isPasted && use !== 'thinking') return mapJsonText(text, map);
  const mapped = map({ text, path: [], ...(key !== '' && { key }) });
  if (mapped === text) return value;
  const valid = isJson ? quoteBareTokens(mapped) : mapped;
  return file ? file.write(valid) : valid;
}
