import type { PromptMasker } from './masker.js';

const TEXT_TYPE = /^(?:text|message)\/|[/+-](?:json|jsonl|ndjson|xml|yaml|toml|csv|sql|javascript)\b/i;

export function isText(mediaType: string): boolean {
  return TEXT_TYPE.test(mediaType);
}

export function maskBytes(masker: PromptMasker, mediaType: string, bytes: Uint8Array): Uint8Array {
  return new TextEncoder().encode(masker.text('tool', decoded(bytes, mediaType)));
}

export function maskBase64(masker: PromptMasker, mediaType: string, base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return btoa(Array.from(maskBytes(masker, mediaType, bytes), (byte) => String.fromCharCode(byte)).join(''));
}

/** A `data:` URL of a text file, masked. Anything else is returned as it is. */
export function maskDataUrl(masker: PromptMasker, url: string): string {
  const [head, mediaType = '', base64] = /^data:([^;,]*)[^,]*?(;base64)?,/i.exec(url) ?? [];
  if (head === undefined || !isText(mediaType || 'text/plain')) return url;
  const data = url.slice(head.length);
  return (
    head +
    (base64
      ? maskBase64(masker, mediaType, data)
      : encodeURIComponent(masker.text('tool', decodeURIComponent(data))))
  );
}

function decoded(bytes: Uint8Array, mediaType: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new TypeError(`A ${mediaType} file in the prompt is not UTF-8, so it cannot be masked.`, { cause });
  }
}
