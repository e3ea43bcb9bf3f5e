/** What the proxy adds before a model's first token, and what open streams cost. The provider is a stand-in that answers at once. */
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { load } from '../src/eval/evaluate.js';
import { table } from '../src/eval/report.js';
import { chunks, itemAt } from '../src/platform/lists.js';
import { readLocomo, userWith } from './support/locomo.js';
import { storeOn, withServer, type Server } from './support/server.js';
import { median, ratio, timed } from './support/timing.js';

const CHATS = 20;
const WARM_UP = 2;
const TURNS = 20;
const MEMORIES = 100;
const STREAMS = { count: 200, seconds: 60, samples: 4, chunkEveryMs: 100 };

const SYSTEM = {
  role: 'system',
  content: 'You are a friendly companion. Keep your answers short, and ask how things went.',
};

interface Message {
  role: string;
  content: string;
}

/** The stand-in says `reply`, or keeps each stream open while `isHolding`. */
const provider = { reply: '', isHolding: false, open: new Set<ServerResponse>() };

const chunkOf = (content: string): string =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

export async function run(path: string): Promise<void> {
  const upstream = createServer((request, response) => {
    void json(request).then(() => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      if (provider.isHolding) provider.open.add(response);
      return provider.isHolding
        ? response.write(chunkOf('Well, '))
        : response.end(`${chunkOf(provider.reply)}data: [DONE]\n\n`);
    });
  });
  await once(upstream.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(upstream.address() as AddressInfo).port}`;
  try {
    await withServer({ MEMVEIL_UPSTREAM_URL: url }, async (server) => {
      await withServer({}, (twin) => measureTurns(server, twin, url, path));
      await measureStreams(server);
    });
  } finally {
    upstream.close().closeAllConnections();
  }
}

/** Resolves at the first token. `rest` resolves to the whole restored reply. */
async function ask(
  url: string,
  key: string,
  user: string,
  messages: readonly Message[],
): Promise<{ rest: () => Promise<string> }> {
  const response = await fetch(`${url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ model: 'm', user, stream: true, messages }),
  });
  if (!response.ok || !response.body) throw new Error(`The proxy answered ${await response.text()}`);
  const stream = response.body.pipeThrough(new TextDecoderStream())[Symbol.asyncIterator]();
  let events = (await stream.next()).value ?? '';
  return {
    async rest() {
      for await (const piece of stream) events += piece;
      if (!events.endsWith('[DONE]\n\n')) throw new Error('A stream was cut short.');
      return [...events.matchAll(/"content":("(?:[^"\\]|\\.)*")/g)]
        .map(([, text = '']) => String(JSON.parse(text)))
        .join('');
    },
  };
}

/** `twin` masks and recalls each turn by the plain routes. It is another server, since a model worker remembers recent texts. */
async function measureTurns(server: Server, twin: Server, providerUrl: string, path: string): Promise<void> {
  const dialogues = readLocomo(path);
  const lines = chunks(
    dialogues.flatMap(({ turns }) => turns.map(({ content }) => content)).slice(MEMORIES),
    2 * TURNS,
  );
  const times = { direct: new Array<number>(), plain: new Array<number>(), added: new Array<number>() };
  const byTurn = Array.from({ length: TURNS }, () => new Array<number>());

  for (const [chat, said] of lines.slice(0, WARM_UP + CHATS).entries()) {
    const userId = `user-${chat}`;
    for (const one of [server, twin]) {
      await load(storeOn(one), [{ ...userWith(MEMORIES, dialogues), userId }]);
      await one.post('/recall', { userId, query: 'What did we talk about last time?' });
    }

    const transcript = [SYSTEM];
    const twinTranscript = [SYSTEM];
    for (const [turn, [content = '', reply = '']] of chunks(said, 2).entries()) {
      provider.reply = reply;
      for (const list of [transcript, twinTranscript]) list.push({ role: 'user', content });
      const direct = await timed(() => ask(providerUrl, '', userId, transcript));
      await direct.result.rest();
      const proxied = await timed(() => ask(server.url, server.rootKey, userId, transcript));
      transcript.push({ role: 'assistant', content: await proxied.result.rest() });

      // Only what is new is masked here, so the proxy's work on the rest of the transcript counts against it.
      const plain = await timed(async () => {
        await twin.post('/mask', { userId, messages: twinTranscript.slice(-2) });
        await twin.post('/recall', { userId, query: content });
      });
      twinTranscript.push({ role: 'assistant', content: reply });
      await twin.post('/memories', { userId, messages: twinTranscript.slice(-2) });
      if (chat < WARM_UP) continue;
      times.direct.push(direct.ms);
      times.plain.push(plain.ms);
      times.added.push(proxied.ms - direct.ms);
      itemAt(byTurn, turn).push(proxied.ms - direct.ms);
    }
  }

  const [first, last] = [itemAt(byTurn, 0), itemAt(byTurn, TURNS - 1)];
  const row = (name: string, own: number[], floor?: number[]): string[] => [
    name,
    median(own).toFixed(1),
    floor ? ratio(own, floor) : '',
  ];
  console.log(
    table([
      ['before the first token', 'median ms', 'ratio'],
      row('the provider alone', times.direct),
      row('one mask and one recall', times.plain),
      row('added by the proxy, all turns', times.added, times.plain),
      row('added at the first turn', first),
      row(`added at turn ${TURNS}, against the first`, last, first),
    ]),
  );
}

async function measureStreams(server: Server): Promise<void> {
  provider.isHolding = true;
  const rows = [['before', server.memory().toFixed(0)]];
  const replies = [];
  for (let i = 0; i < STREAMS.count; i++) {
    const { rest } = await ask(server.url, server.rootKey, `reader-${i}`, [
      { role: 'user', content: `Write a story for reader${i}@example.org` },
    ]);
    replies.push(rest());
  }
  const sending = setInterval(() => {
    for (const response of provider.open) response.write(chunkOf('L_1] went on and on, and [EMAI'));
  }, STREAMS.chunkEveryMs);
  for (let sample = 0; sample <= STREAMS.samples; sample++) {
    if (sample > 0) await sleep((1000 * STREAMS.seconds) / STREAMS.samples);
    rows.push([`after ${(sample * STREAMS.seconds) / STREAMS.samples} s`, server.memory().toFixed(0)]);
  }
  clearInterval(sending);
  // An error ends each stream, so that the benchmark does not wait for the long replies to be stored.
  for (const [i, response] of [...provider.open].entries()) {
    response.end(
      `data: ${JSON.stringify({ error: { message: 'The story ends here' } })}\n\ndata: [DONE]\n\n`,
    );
    if (!(await itemAt(replies, i)).includes(`reader${i}@example.org`))
      throw new Error('A stream was not restored.');
  }
  console.log(`\n${table([[`${STREAMS.count} open streams`, 'MB'], ...rows])}`);
}
