import type { KMSClientConfig } from '@aws-sdk/client-kms';
import type { WrappedKey } from '../../domain/brands.js';
import { MemveilError, safeMessage } from '../../platform/errors.js';
import { SECOND } from '../../platform/time.js';
import type { MasterKey } from './master-key.js';

/** The timeout of one call, including the SDK's retries. */
const DEADLINE = 5 * SECOND;

/** A master key that never leaves AWS KMS. `config` adds to the SDK's usual sources of region and credentials. */
export async function kmsMasterKey(keyId: string, config: KMSClientConfig): Promise<MasterKey> {
  const { KMSClient, DecryptCommand, DescribeKeyCommand, EncryptCommand } =
    await import('@aws-sdk/client-kms');
  const region = /^arn:[\w-]+:kms:([\w-]+):/.exec(keyId)?.[1];
  const client = new KMSClient({ ...config, ...(region && { region }) });

  // An alias can be pointed at another key, so the key is known by its ARN.
  const KeyId = await callKms(
    async (options) =>
      (await client.send(new DescribeKeyCommand({ KeyId: keyId }), options)).KeyMetadata?.Arn,
  );
  return {
    id: `kms:${KeyId}`,

    async wrap(Plaintext, context) {
      const command = new EncryptCommand({ KeyId, Plaintext, EncryptionContext: { memveil: context } });
      return Buffer.from(
        await callKms(async (options) => (await client.send(command, options)).CiphertextBlob),
      ) as WrappedKey;
    },

    async unwrap(CiphertextBlob, context) {
      const command = new DecryptCommand({ KeyId, CiphertextBlob, EncryptionContext: { memveil: context } });
      return Buffer.from(await callKms(async (options) => (await client.send(command, options)).Plaintext));
    },
  };
}

async function callKms<T>(
  call: (options: { abortSignal: AbortSignal }) => Promise<T | undefined>,
): Promise<T> {
  try {
    const answer = await call({ abortSignal: AbortSignal.timeout(DEADLINE) });
    if (answer === undefined) throw new RangeError('The answer is empty');
    return answer;
  } catch (cause) {
    const reason =
      cause instanceof Error && cause.message === 'Region is missing'
        ? 'AWS_REGION is not set'
        : safeMessage(cause);
    throw new MemveilError(
      reason === 'InvalidCiphertextException' ? 'unreadable' : 'unavailable',
      `AWS KMS cannot be used (${reason}). Check that it can be reached, and the key's state and policy.`,
      { cause },
    );
  }
}
