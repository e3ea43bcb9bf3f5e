import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { SCOPES } from '../../src/domain/access.js';
import { readPolicies } from '../../src/settings/policy-file.js';
import { temporaryFolder } from '../support/files.js';
import { vault } from '../support/masking.js';
import { startService } from '../support/service.js';

const POLICY = String.raw`# What each tenant masks
all:
  allow:
    - +18005550100
tenants:
  acme:
    types:
      EMAIL: keep
      CARD: drop
    allow: [Alexa, Алиса]
    patterns:
      - type: BADGE
        pattern: '\bEMP-\d{4}\b'
`;
const TEXT =
  'Ask Alexa or Алиса on (800) 555-0100 for Maria, maria.lopez@example.org, 4111 1111 1111 1111, EMP-2041';
const FOR_ACME =
  'Ask Alexa or Алиса on (800) 555-0100 for [PERSON_1], maria.lopez@example.org, [CARD], [BADGE_1]';

function saved(content: string | Buffer) {
  const path = join(temporaryFolder(), 'policy.yaml');
  writeFileSync(path, content);
  return path;
}
const under = (content: string | Buffer) => vault({ policy: readPolicies(saved(content))('acme') });

it("applies a tenant's policy to that tenant alone, and keeps nothing of what it drops", async () => {
  const service = await startService({ environment: { MEMVEIL_POLICY_FILE: saved(POLICY) } });
  const acme = await service.withKey({ tenant: 'acme', scopes: SCOPES });
  expect((await acme.remember(TEXT)).text).toBe(FOR_ACME);
  expect(await acme.unmask(FOR_ACME)).toBe(TEXT.replace('4111 1111 1111 1111', '[CARD]'));
  expect((await acme.ok('POST', '/detect', { texts: ['EMP-2041'] })).results).toEqual([
    { spans: [{ start: 0, end: 8, type: 'BADGE' }] },
  ]);
  expect(await service.mask(TEXT)).toBe(
    'Ask [PERSON_1] or [PERSON_2] on (800) 555-0100 for [PERSON_3], [EMAIL_1], [CARD_1], EMP-2041',
  );
});

it.each([
  ['with a byte order mark and CRLF', `\ufeff${POLICY.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${POLICY}`, 'utf16le')],
  ['in other letter case', POLICY.replace('EMAIL: keep', 'email: Keep')],
  ['with an entry left empty', `${POLICY}  globex:\n    allow:\n`],
  [
    'as JSON with a trailing comma',
    String.raw`{"all": {"allow": [18005550100]}, "tenants": {"acme": {"types": {"EMAIL": "keep", "CARD": "drop",}, "allow": ["Alexa", "Алиса"], "patterns": [{"type": "BADGE", "pattern": "EMP-\\d{4}"}]}}}`,
  ],
])('reads the file %s', async (_how, content) =>
  expect((await under(content).mask(TEXT)).text).toBe(FOR_ACME),
);

it.each([
  ['all:\n  types: {EMALE: keep}', /all\.types\.EMALE: is not one of: SECRET, PERSON/],
  ['all:\n  types: {SECRET: keep}', /secrets are never kept/],
  ['all:\n  types: {IP: hide}', /must be one of: tokenise, drop, keep/],
  ['tenants:\n  acme:\n    alow: [x]', /tenants\.acme\.alow: is not a known field/],
  ["all:\n  patterns: [{type: XX, pattern: '(?=a)b'}]", /patterns\[0\]\.pattern: .*no look-around/],
  ["all:\n  patterns: [{type: XX, pattern: 'a*'}]", /matches the empty text/],
  [String.raw`{all: {patterns: [{type: XX, pattern: "\bZ[0-9]"}]}}`, /use single quotes/],
  [String.raw`{all: {patterns: [{type: XX, pattern: '\bЖ\d'}]}}`, /only beside Latin letters/],
  ['', /is empty/],
  ['all:\n  allow: [a\n', /line \d/],
  [Buffer.from([0x61, 0x3a, 0x20, 0xc0, 0xeb]), /Save it as UTF-8/],
])('refuses %j with one line that names the cause', (content, message) => {
  expect(() => readPolicies(saved(content))).toThrow(message);
  expect(() => readPolicies(saved(content))).toThrow(/^[^\n]+$/);
});

it('a pattern that would hang a backtracking engine ends, and finds a match wherever it stands', async () => {
  const space = under(
    "all:\n  patterns: [{type: XX, pattern: '(a+)+b'}, {type: BADGE, pattern: '\\bE\\d{4}\\b'}]",
  );
  expect((await space.mask('a'.repeat(5000))).spans).toEqual([]);
  for (let place = 390; place < 410; place++) {
    const { spans } = await space.mask(`${'.'.repeat(place)}E${1000 + place} xE7777${'.'.repeat(500)}`);
    expect(spans).toMatchObject([{ start: place, end: place + 5, type: 'BADGE' }]);
  }
});
