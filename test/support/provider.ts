/** A stand-in for a model provider. It speaks OpenAI's and Anthropic's formats, and records what it gets. */
import type { ServerResponse } from 'node:http';

export interface Said {
  text: string;
  /** The arguments of each call to the tool `send`. */
  calls?: string[];
  thinking?: string;
}

type Cut = (text: string) => string[];

const USAGE = { input_tokens: 11, output_tokens: 7 };

function completion({ text, calls = [], thinking }: Said, choices: number, cut: Cut) {
  const head = { id: 'chatcmpl-1', model: 'm', created: 1 };
  const usage = { prompt_tokens: 11, completion_tokens: 7, total_tokens: 18 };
  const finish_reason = calls.length > 0 ? 'tool_calls' : 'stop';
  const callOf = (input: string, i: number) => ({
    id: `call_${i}`,
    type: 'function',
    function: { name: 'send', arguments: input },
  });
  const indexes = Array.from({ length: choices }, (_, i) => i);
  const pieces = calls.map(cut);
  const deltas = [
    { role: 'assistant' },
    ...cut(thinking ?? '').map((reasoning_content) => ({ reasoning_content })),
    ...cut(text).map((content) => ({ content })),
    ...calls.map((_, index) => ({ tool_calls: [{ index, ...callOf('', index) }] })),
    ...pieces.flatMap((own, index) =>
      own.map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ),
  ];
  const message = {
    role: 'assistant',
    content: text,
    reasoning_content: thinking,
    tool_calls: calls.length > 0 ? calls.map(callOf) : undefined,
  };
  return {
    whole: { ...head, usage, choices: indexes.map((index) => ({ index, message, finish_reason })) },
    events: [
      ...deltas.flatMap((delta) =>
        indexes.map((index) => ({ ...head, choices: [{ index, delta, finish_reason: null }] })),
      ),
      { ...head, choices: indexes.map((index) => ({ index, delta: {}, finish_reason })) },
      { ...head, choices: [], usage },
      '[DONE]',
    ],
  };
}

function response({ text, calls = [], thinking }: Said, _choices: number, cut: Cut) {
  const part = { type: 'output_text', text, annotations: [] };
  const output: Record<string, unknown>[] = [
    ...(thinking
      ? [
          {
            type: 'reasoning',
            id: 'rs_1',
            summary: [{ type: 'summary_text', text: thinking }],
            encrypted_content: 'c2VhbGVk',
          },
        ]
      : []),
    { type: 'message', id: 'msg_1', role: 'assistant', status: 'completed', content: [part] },
    ...calls.map((input, i) => ({
      type: 'function_call',
      id: `fc_${i}`,
      call_id: `call_${i}`,
      name: 'send',
      arguments: input,
    })),
  ];
  const whole = { id: 'resp_1', object: 'response', status: 'completed', output, usage: USAGE };
  const ofItem = (item, output_index: number) => {
    const at = { item_id: item.id, output_index, ...(item.content && { content_index: 0 }) };
    const within = item.content
      ? [
          { type: 'content_part.added', part: { ...part, text: '' } },
          ...cut(text).map((delta) => ({ type: 'output_text.delta', delta })),
          { type: 'output_text.done', text },
          { type: 'content_part.done', part },
        ]
      : item.arguments
        ? [
            ...cut(item.arguments).map((delta) => ({ type: 'function_call_arguments.delta', delta })),
            { type: 'function_call_arguments.done', arguments: item.arguments },
          ]
        : [];
    return [
      {
        type: 'output_item.added',
        output_index,
        item: { ...item, ...(item.content && { content: [] }), ...(item.arguments && { arguments: '' }) },
      },
      ...within.map((event) => ({ ...event, ...at })),
      { type: 'output_item.done', output_index, item },
    ];
  };
  const events = [
    { type: 'created', response: { ...whole, status: 'in_progress', output: [] } },
    ...output.flatMap(ofItem),
    { type: 'completed', response: whole },
  ];
  return {
    whole,
    events: events.map((event, i) => ({ ...event, type: `response.${event.type}`, sequence_number: i })),
  };
}

function anthropicMessage({ text, calls = [], thinking }: Said, _choices: number, cut: Cut) {
  const deltasOf = (type: string, key: string, whole: string) =>
    cut(whole).map((piece) => ({ type, [key]: piece }));
  const signature = 'c2lnbmVk';
  const blocks = [
    ...(thinking
      ? [
          {
            whole: { type: 'thinking', thinking, signature },
            empty: { thinking: '', signature: '' },
            deltas: [
              ...deltasOf('thinking_delta', 'thinking', thinking),
              { type: 'signature_delta', signature },
            ],
          },
        ]
      : []),
    { whole: { type: 'text', text }, empty: { text: '' }, deltas: deltasOf('text_delta', 'text', text) },
    ...calls.map((input, i) => ({
      whole: { type: 'tool_use', id: `toolu_${i}`, name: 'send', input: JSON.parse(input) },
      empty: { input: {} },
      deltas: deltasOf('input_json_delta', 'partial_json', input),
    })),
  ];
  const stop_reason = calls.length > 0 ? 'tool_use' : 'end_turn';
  const whole = {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model: 'm',
    stop_reason,
    usage: USAGE,
    content: blocks.map((block) => block.whole),
  };
  return {
    whole,
    events: [
      { type: 'message_start', message: { ...whole, content: [], stop_reason: null } },
      { type: 'ping' },
      ...blocks.flatMap((block, index) => [
        { type: 'content_block_start', index, content_block: { ...block.whole, ...block.empty } },
        ...block.deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason }, usage: USAGE },
      { type: 'message_stop' },
    ],
  };
}

const REPLIES = {
  '/v1/chat/completions': completion,
  '/v1/responses': response,
  '/v1/messages': anthropicMessage,
};

export const eventOf = (data) =>
  typeof data === 'string'
    ? `data: ${data}\n\n`
    : `${data.type ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

/** Answers a request in its route's format, whole or as a stream. */
export function answer(path: string, request, said: Said, cut: Cut, to: ServerResponse) {
  const { whole, events } = REPLIES[path](said, request.n ?? 1, cut);
  const type = request.stream ? 'text/event-stream' : 'application/json';
  to.writeHead(200, { 'content-type': type, 'x-ratelimit-remaining-requests': '41', 'set-cookie': 'a=b' });
  to.end(request.stream ? events.map(eventOf).join('') : JSON.stringify(whole));
}
