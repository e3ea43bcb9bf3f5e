import type { LanguageModelMiddleware } from 'ai';
import { isText, maskBase64, maskBytes } from '../chat/files.js';
import type { PromptMasker } from '../chat/masker.js';

type Call = Parameters<NonNullable<LanguageModelMiddleware['wrapGenerate']>>[0];
export type Params = Call['params'];
type Message = Params['prompt'][number];
type Part = Exclude<Message['content'], string>[number];
type Output = Extract<Part, { type: 'tool-result' }>['output'];

export function maskMessage(masker: PromptMasker, message: Message): Message {
  if (message.role === 'system') return { ...message, content: masker.text('system', message.content) };
  return {
    ...message,
    content: message.content.map((part) => maskPart(masker, message.role, part)),
  } as Message;
}

/** The text parts of a message. Reasoning parts also have a `text`, and are left out. */
export function textOf({
  content,
}: {
  content: string | readonly { type: string; text?: string }[];
}): string {
  return typeof content === 'string'
    ? content
    : content.flatMap((part) => (part.type === 'text' ? (part.text ?? []) : [])).join('\n');
}

function maskPart(masker: PromptMasker, role: 'user' | 'assistant' | 'tool', part: Part): Part {
  switch (part.type) {
    case 'text':
    case 'reasoning':
      return { ...part, text: masker.text(role, part.text) };
    case 'file':
      return maskFile(masker, part);
    case 'tool-call':
      return { ...part, input: masker.json(part.input) };
    case 'tool-result':
      return { ...part, output: maskOutput(masker, part.output) };
    case 'tool-approval-response':
      return { ...part, reason: part.reason && masker.text('tool', part.reason) };
  }
}

function maskOutput(masker: PromptMasker, output: Output): Output {
  switch (output.type) {
    case 'text':
    case 'error-text':
      return { ...output, value: masker.text('tool', output.value) };
    case 'json':
    case 'error-json':
      return { ...output, value: masker.json(output.value) as typeof output.value };
    case 'execution-denied':
      return { ...output, reason: output.reason && masker.text('tool', output.reason) };
    case 'content':
      return {
        ...output,
        value: output.value.map((item) =>
          item.type === 'text'
            ? { ...item, text: masker.text('tool', item.text) }
            : item.type === 'file-data'
              ? maskFile(masker, item)
              : item,
        ),
      };
  }
}

/** Masks a file's name, and also its content if it is a text file. */
function maskFile<File extends { filename?: string; mediaType: string; data: Uint8Array | string | URL }>(
  masker: PromptMasker,
  file: File,
): File {
  const { data, mediaType, filename } = file;
  const named = { ...file, filename: filename && masker.text('tool', filename) };
  if (data instanceof URL || !isText(mediaType)) return named;
  return {
    ...named,
    data: typeof data === 'string' ? maskBase64(masker, mediaType, data) : maskBytes(masker, mediaType, data),
  };
}
