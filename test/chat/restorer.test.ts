import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ChunkedText, Restorer } from '../../src/chat/restorer.js';

const ADDRESS = '1 "Elm" Rd\nBath';

/** The prompt has taught it three values. The server knows one more, which itself looks like a token. */
function newRestorer() {
  const restorer = new Restorer(async (json) => json.replace(/[[<]TEAM_PERSON_2\.1[\]>]/g, 'Bo [ID_1]'));
  for (const [token, value] of Object.entries({
    '[PERSON_1]': 'Anna',
    '[PERSON_1.1]': 'ANNA',
    '[ID_1]': 'X7',
    '[BIRTH_DATE_1]': '1.2.84',
    '[ADDRESS_1]': ADDRESS,
    '[STAFF_NO_1]': 'S9',
  }))
    restorer.learn(token, value);
  return restorer;
}

const WRITTEN =
  String.raw`[PERSON_1]|[person_1]|PERSON_1|person_1|<PERSON_1>|[ PERSON_1 ]|[PERSON\_1]|\[PERSON\_1\]|【PERSON_1】|{PERSON_1}|{{ PERSON_1 }}|&lt;PERSON_1&gt;|%5BPERSON_1%5D|[Person 1]|[PERSON-1]|[PERSON #1]|[PERSON1]|PERSON 1|PERSON-1|［PERSON_1］`.split(
    '|',
  );

const TEXTS = [
  ...WRITTEN.map((written) => [`Dear ${written}, hi`, 'Dear Anna, hi']),
  ['**PERSON_1**, _PERSON_1_, (PERSON_1) and PERSON_1.', '**Anna**, _Anna_, (Anna) and Anna.'],
  ['[PERSON_1.1] PERSON_1_1 [birth date 1] staff_no_1 TEAM_PERSON_2.1', 'ANNA ANNA 1.2.84 S9 Bo [ID_1]'],
  [
    '[PERSON_1](https://a.example/[ID_1]) [see](/p/ID_1) [PERSON_1](sic)',
    '[Anna](https://a.example/X7) [see](/p/X7) Anna(sic)',
  ],
  [String.raw`C:\Users\[PERSON_1]\x <[PERSON_1]> PERSON_1様`, String.raw`C:\Users\Anna\x <Anna> Anna様`],
  ...[
    'person 1, Address 1: ID 1, ID1, person1, person-1',
    'MY_PERSON_1 PERSON_12 PERSON_1a PERSON_1_id PERSON_1.5 xPERSON_1',
    '[PERSON_2] <person_2> [PERSON] [SECRET_1] [TEAM_PERSON_1]',
  ].map((text) => [text, text]),
];

it.each(TEXTS)('restores %j as %j, wherever a stream is cut', async (text, expected) => {
  const restorer = newRestorer();
  expect(await restorer.restore(text)).toBe(expected);
  for (let at = 1; at < text.length; at++) {
    const chunked = new ChunkedText(restorer, 'text');
    expect((await chunked.push(text.slice(0, at))) + (await chunked.push(text.slice(at), true))).toBe(
      expected,
    );
  }
});

const PIECES = fc.constantFrom(
  ...WRITTEN,
  '[TEAM_PERSON_2.1]',
  '[ADDRESS_1]',
  '[OTHER_KIND_1]',
  'TEAM',
  'PERSON',
  '(mailto:',
  ...Array.from('[]<>{}\\_ .1(a"\n😀'),
);

async function inChunks(text: string, sizes: number[], format) {
  const chunked = new ChunkedText(newRestorer(), format);
  let result = '';
  for (let at = 0, i = 0; at < text.length; at += sizes[i++ % sizes.length])
    result += await chunked.push(text.slice(at, at + sizes[i % sizes.length]));
  return result + (await chunked.push('', true));
}

it('restores any text the same, whole, a character at a time, or in any other chunks', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(PIECES),
      fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 }),
      fc.constantFrom('text', 'json'),
      async (pieces, sizes, format) => {
        const text = pieces.join('');
        const whole = await newRestorer().restore(text, format);
        expect([await inChunks(text, [1], format), await inChunks(text, sizes, format)]).toEqual([
          whole,
          whole,
        ]);
      },
    ),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});

it('keeps any JSON valid, whether it was asked for or only looks so', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(PIECES), fc.constantFrom('json', 'auto'), async (pieces, format) => {
      const restored = await inChunks(JSON.stringify({ a: pieces.join(''), b: 'x\nADDRESS_1' }), [3], format);
      expect(JSON.parse(restored).b).toBe(`x\n${ADDRESS}`);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 300) },
  );
});

it('leaves what looked like a token in the prompt, and stores the others in their exact form', async () => {
  const restorer = newRestorer();
  restorer.noteInput('Rename id_1 for [PERSON_1]');
  const reply = 'id_1 of <Person_1> is [ID_1], not PERSON_7';
  expect([await restorer.restore(reply), restorer.withExactTokens(reply)]).toEqual([
    'id_1 of Anna is X7, not PERSON_7',
    'id_1 of [PERSON_1] is [ID_1], not PERSON_7',
  ]);
});
