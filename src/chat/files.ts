/** Text files within a message: as bytes, in base64, or in a `data:` URL. */

/** A message that cannot be masked as it is. The error quotes none of its content. */
export class UnreadableMessage extends TypeError {}

export interface TextFile {
  read(): string;
  /** Another text, in the form that the file came in. */
  write(text: string): string | Uint8Array;
}

const TEXT_TYPE = /^(?:text|message)\b|[/+-](?:json|jsonl|ndjson|xml|yaml|toml|csv|sql|javascript)\b/i;
const DATA_URL = /^data:([\w.+-]+\/[\w.+-]+)?(?:;[\w-]+=[^;,]*)*(;base64)?,/i;
const NOT_BASE64 = /[^\w+/=\r\n-]/;

export function isBase64(text: string): boolean {
  return !NOT_BASE64.test(text);
}

export function isDataUrl(text: string): boolean {
  return DATA_URL.test(text);
}

/** Null unless the data is a text file. A `data:` URL has its own media type. */
export function textFile(data: string | Uint8Array, mediaType = ''): TextFile | null {
  if (typeof data !== 'string')
    return TEXT_TYPE.test(mediaType)
      ? { read: () => decoded(mediaType, () => utf8(data)), write: bytesOf }
      : null;

  const [head = '', ownType = head ? 'text/plain' : mediaType, base64 = !head] = DATA_URL.exec(data) ?? [];
  if (!TEXT_TYPE.test(ownType)) return null;
  const body = data.slice(head.length);
  if (!base64)
    return {
      read: () => decoded(ownType, () => decodeURIComponent(body)),
      write: (text) => head + encodeURIComponent(text),
    };
  return {
    read: () => decoded(ownType, () => utf8(fromBase64(body))),
    write: (text) => head + btoa(Array.from(bytesOf(text), (byte) => String.fromCharCode(byte)).join('')),
  };
}

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);
const utf8 = (bytes: Uint8Array): string => new TextDecoder('utf-8', { fatal: true }).decode(bytes);

/** Google's clients use the URL-safe alphabet. */
function fromBase64(base64: string): Uint8Array {
  return Uint8Array.from(atob(base64.replaceAll('-', '+').replaceAll('_', '/')), (byte) =>
    byte.charCodeAt(0),
  );
}

function decoded(mediaType: string, decode: () => string): string {
  try {
    return decode();
  } catch (cause) {
    const type = /^\w{1,20}\/[\w.+-]{1,40}/.exec(mediaType)?.[0] ?? 'text';
    throw new UnreadableMessage(`A ${type} file in the prompt is not UTF-8, so it cannot be masked.`, {
      cause,
    });
  }
}
