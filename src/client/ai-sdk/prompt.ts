import type { LanguageModelMiddleware } from 'ai';
import { isText, maskBase64, maskBytes } from '../chat/files.js';
import type { Veil } from '../chat/masker.js';

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
export type Params = Call['params'];
type Message = Params['prompt'][number];
type Part = Exclude<Message['content'], string>[number];
type Output = Extract<Part, { type: 'tool-result' }>['output'];

export function maskMessage(veil: Veil, message: Message): Message {
  if (message.role === 'system') return { ...message, content: veil.text('system', message.content) };
  return {
    ...message,
    content: message.content.map((part) => maskPart(veil, message.role, part)),
  } as Message;
}

/** What was said. A part of reasoning has a `text` too, and is left out. */
export function textOf({
  content,
}: {
  content: string | readonly { type: string; text?: string }[];
}): string {
  return typeof content === 'string'
    ? content
    : content.flatMap((part) => (part.type === 'text' ? (part.text ?? []) : [])).join('\n');
}

function maskPart(veil: Veil, role: 'user' | 'assistant' | 'tool', part: Part): Part {
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return { ...part, text: veil.text(role, part.text) };
    case 'file':
      return maskFile(veil, part);
    case 'tool-call':
      return { ...part, input: veil.json(part.input) };
    case 'tool-result':
      return { ...part, output: maskOutput(veil, part.output) };
    case 'tool-approval-response':
      return { ...part, reason: part.reason && veil.text('tool', part.reason) };
  }
}

function maskOutput(veil: Veil, output: Output): Output {
  switch (output.type) {
    case 'text':
    case 'error-text':
      return { ...output, value: veil.text('tool', output.value) };
    case 'json':
    case 'error-json':
      return { ...output, value: veil.json(output.value) as typeof output.value };
    case 'execution-denied':
      return { ...output, reason: output.reason && veil.text('tool', output.reason) };
    case 'content':
      return {
        ...output,
        value: output.value.map((item) =>
          item.type === 'text'
            ? { ...item, text: veil.text('tool', item.text) }
            : item.type === 'file-data'
              ? maskFile(veil, item)
              : item,
        ),
      };
  }
}

/** A text file is read, and masked. Of any other only the name is. */
function maskFile<File extends { filename?: string; mediaType: string; data: Uint8Array | string | URL }>(
  veil: Veil,
  file: File,
): File {
  const { data, mediaType, filename } = file;
  const named = { ...file, filename: filename && veil.text('tool', filename) };
  if (data instanceof URL || !isText(mediaType)) return named;
  return {
    ...named,
    data: typeof data === 'string' ? maskBase64(veil, mediaType, data) : maskBytes(veil, mediaType, data),
  };
}
