import type { Command } from 'commander';
import { z } from 'zod';
import type { SignedCaseReceipt } from '../../../contract/compliance/cases.js';
import type { SignedReceipt } from '../../../contract/compliance/erasures.js';
import { verifyReceipt } from '../../../forget/erasure/receipts.js';
import { SetupError } from '../../../platform/errors.js';
import { canonicalJson, isObject, jsonIn } from '../../../platform/json.js';
import { describeFindings } from '../../describe-erasure.js';
import { jwsIn, readInput } from '../../input.js';
import { EXIT, print, quoted, subcommand, type OutputOptions } from '../../output.js';
import { withApp } from '../../with-app.js';

const Jwk = z.looseObject({ kty: z.string() });
const PublicKeys = z.union([
  z.object({ keys: z.array(Jwk).min(1) }).transform(({ keys }) => keys),
  Jwk.transform((key) => [key]),
]);

type Verdict = { valid: true; receipt: SignedReceipt | SignedCaseReceipt } | { valid: false; fault: string };

export function receiptCommand(program: Command): void {
  const receipt = program
    .command('receipt')
    .description('verify the receipts of erasures and other requests, or print the keys that verify them');

  subcommand(
    receipt,
    'verify <file>',
    'verify receipts offline, with only the public key',
    'memveil receipt verify erasure.json --key jwks.json',
  )
    .requiredOption('--key <file>', 'the public keys, from /.well-known/jwks.json or "memveil receipt keys"')
    .action(async (file: string, options: OutputOptions & { key: string }) => {
      const keys = PublicKeys.safeParse(jsonIn(readInput(options.key))).data;
      if (!keys)
        throw new SetupError(
          `${options.key} contains no public key. Give the JSON from /.well-known/jwks.json.`,
        );
      for (const found of receiptsIn(file)) {
        const verdict = await check(found, keys);
        print(options, verdict, describe(verdict));
        if (!verdict.valid) process.exitCode = EXIT.failed;
      }
    });

  subcommand(
    receipt,
    'keys',
    'print the public keys that verify receipts',
    'memveil receipt keys > jwks.json',
  ).action(async () => {
    console.log(
      JSON.stringify({ keys: await withApp('existing', async ({ services }) => services.signer.publicKeys) }),
    );
  });
}

/** A receipt's JWS, and the unsigned JSON around it. Any field there must match the signed payload. */
interface FoundReceipt {
  jws: unknown;
  unsigned: Record<string, unknown>[];
}

/** A file may contain an erasure or a receipt as JSON, many of them as JSON lines, or any text with JWSs in it. */
function receiptsIn(file: string): FoundReceipt[] {
  const text = readInput(file);
  const whole = jsonIn(text);
  const documents =
    whole === undefined
      ? text
          .split('\n')
          .filter((line) => line.trim() !== '')
          .map(jsonIn)
      : [whole].flat();
  if (documents.length > 0 && documents.every(isObject))
    return documents.map((outer) => {
      const inner = isObject(outer['receipt']) ? outer['receipt'] : {};
      return { jws: inner['jws'] ?? outer['jws'], unsigned: [outer, inner] };
    });
  const found = jwsIn(text);
  if (found.length === 0) throw new SetupError(`${file} contains no receipt.`);
  return found.map((jws) => ({ jws, unsigned: [] }));
}

async function check({ jws, unsigned }: FoundReceipt, keys: readonly object[]): Promise<Verdict> {
  if (typeof jws !== 'string')
    return { valid: false, fault: 'there is no receipt in the JSON, so the request may not have completed' };
  const outcome = await verifyReceipt(jws, keys);
  if ('fault' in outcome) return { valid: false, ...outcome };
  const [differing] =
    Object.entries(outcome.receipt).find(([name, value]) =>
      unsigned.some((fields) => name in fields && canonicalJson(fields[name]) !== canonicalJson(value)),
    ) ?? [];
  return differing === undefined
    ? { valid: true, ...outcome }
    : { valid: false, fault: `its "${differing}" is not what was signed` };
}

function describe(verdict: Verdict): string {
  if (!verdict.valid) return `NOT VALID: ${verdict.fault}.`;
  const { receipt } = verdict;
  const { notice, id, tenant, reference, requestedAt, completedAt } = receipt;
  const [subject, findings] =
    'kind' in receipt
      ? [`${receipt.kind} ${id} in the`, describeCase(receipt)]
      : [
          `erasure ${id} of ${receipt.scope === 'tenant' ? 'the whole' : 'a user of the'}`,
          describeFindings(receipt),
        ];
  const named = `tenant ${tenant}${reference === null ? '' : `, reference ${quoted(reference)}`}`;
  const times = `Requested ${requestedAt}, completed ${completedAt}.`;
  return notice === undefined
    ? `Valid: ${subject} ${named}.\n${times} ${findings}`
    : `Valid, but the request matched nobody. ${notice}\nRequest ${id} in the ${named}. ${times}`;
}

function describeCase({ done, left = [], counts, check: checked, sha256 }: SignedCaseReceipt): string {
  const lines = Object.entries({ ...counts, ...(sha256 && { sha256 }) }).map(
    ([name, value]) => `  ${name.padEnd(20)}${value}`,
  );
  return [done, ...left, ...lines, ...(checked ? [checked] : [])].join('\n');
}
