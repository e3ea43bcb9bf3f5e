/** Room for one installation on each kind of server. Nothing else on the server is touched. */
import { randomBytes } from 'node:crypto';
import { S3Vectors } from '@aws-sdk/client-s3vectors';
import { createClient } from '@redis/client';
import { auth, driver } from 'neo4j-driver';
import { Client } from 'pg';
import { credentialsIn } from '../../src/stores/remote.js';
import { awsClientFor } from './aws.js';

export const BUCKET = 'memveil-tests';

export interface Place {
  /** As memveil's settings take it. */
  url: string;
  /** Removes all that memveil put there. */
  wipe(): Promise<unknown>;
}

const uniqueName = (separator: string): string =>
  ['memveil', 'test', randomBytes(6).toString('hex')].join(separator);

function withOption(server: string, name: string, value: string): string {
  const url = new URL(server);
  url.searchParams.set(name, value);
  return url.href;
}

export async function runSql(url: string, statement: string): Promise<Record<string, unknown>[]> {
  const client = new Client(url);
  await client.connect();
  return (await client.query(statement).finally(() => client.end())).rows;
}

export async function inPostgres(server: string): Promise<Place> {
  const [name, url] = [uniqueName('_'), new URL(server)];
  await runSql(server, `create database ${name}`);
  url.pathname = name;
  return { url: url.href, wipe: () => runSql(server, `drop database if exists ${name} with (force)`) };
}

/** `LABEL` in the statement stands for the place's prefix. */
export async function runCypher(place: string, statement: string): Promise<Record<string, unknown>[]> {
  const url = new URL(place);
  const { username, password } = credentialsIn(url);
  const config = { telemetryDisabled: true, disableLosslessIntegers: true };
  const neo4j = driver(`${url.protocol}//${url.host}`, auth.basic(username, password), config);
  const text = statement.replaceAll('LABEL', url.searchParams.get('prefix') ?? '');
  return (await neo4j.executeQuery(text).finally(() => neo4j.close())).records.map((row) => row.toObject());
}

const prefixesInUse = new Set<string>();

/** Prefixes are used over again, because new labels need new constraints and query plans, which take seconds. */
export async function inNeo4j(server: string): Promise<Place> {
  let slot = 0;
  const prefixOf = (): string => `MemveilTest${process.env['VITEST_POOL_ID'] ?? 0}x${slot}`;
  while (prefixesInUse.has(prefixOf())) slot++;
  const prefix = prefixOf();
  prefixesInUse.add(prefix);
  const url = withOption(server, 'prefix', prefix);
  const empty = (): Promise<unknown> =>
    runCypher(url, 'MATCH (n:LABELStamp|LABELSpace|LABELEntity) DETACH DELETE n');
  await empty();
  return { url, wipe: () => empty().then(() => prefixesInUse.delete(prefix)) };
}

export async function callQdrant(place: string, method: string, path = '', body?: object): Promise<unknown> {
  const url = new URL(place);
  const response = await fetch(`${url.origin}/collections/${url.searchParams.get('collection')}${path}`, {
    method,
    headers: { 'api-key': credentialsIn(url).password, 'content-type': 'application/json' },
    ...(body && { body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { result: unknown }).result;
}

export async function inQdrant(server: string): Promise<Place> {
  const url = withOption(server, 'collection', uniqueName('_'));
  return { url, wipe: () => callQdrant(url, 'DELETE') };
}

export async function callRedis(place: string, ...command: string[]): Promise<unknown> {
  const client = await createClient({ url: place, disableClientInfo: true }).connect();
  return client.sendCommand(command).finally(() => client.destroy());
}

export async function keysInRedis(place: string): Promise<string[]> {
  return (await callRedis(place, 'KEYS', `${new URL(place).searchParams.get('prefix')}*`)) as string[];
}

export async function inRedis(server: string): Promise<Place> {
  const url = withOption(server, 'prefix', `${uniqueName(':')}:`);
  return { url, wipe: async () => callRedis(url, 'UNLINK', uniqueName(':'), ...(await keysInRedis(url))) };
}

/** The place's indexes, and a client for them. */
export async function indexesInS3(
  place: string,
): Promise<{ client: S3Vectors; indexes: { vectorBucketName: string; indexName: string }[] }> {
  const url = new URL(place);
  const client = new S3Vectors(awsClientFor(url.searchParams.get('endpoint') ?? ''));
  const indexes = [];
  let nextToken: string | undefined;
  do {
    const page = await client.listIndexes({
      vectorBucketName: BUCKET,
      prefix: url.pathname.slice(1),
      nextToken,
    });
    indexes.push(
      ...(page.indexes ?? []).map(({ indexName = '' }) => ({ vectorBucketName: BUCKET, indexName })),
    );
    nextToken = page.nextToken;
  } while (nextToken);
  return { client, indexes };
}

export async function inS3Vectors(endpoint: string, { perTenant = false } = {}): Promise<Place> {
  const url = `s3vectors://${BUCKET}/${uniqueName('-')}?indexPerTenant=${perTenant}&endpoint=${endpoint}`;
  async function wipe(): Promise<void> {
    const { client, indexes } = await indexesInS3(url);
    for (const index of indexes) await client.deleteIndex(index);
  }
  return { url, wipe };
}
