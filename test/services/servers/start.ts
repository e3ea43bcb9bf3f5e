/** Starts each real program on a free loopback port, with a password and with no telemetry. */
import { execFileSync } from 'node:child_process';
import { chownSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { auth, driver } from 'neo4j-driver';
import { credentialsIn } from '../../../src/stores/remote.js';
import { isolatedAws } from '../aws.js';
import { besideThis, fromDebian, neo4jJars, program, python } from './install.js';
import { dataFolder, ENCODED_PASSWORD, freePort, launch, PASSWORD, type Server } from './server.js';

const NOBODY = 65534;

/** `fsync: false` is for tests that make and drop many databases. */
export async function startPostgres({ fsync = true } = {}): Promise<Server> {
  const [folder, port] = [dataFolder('postgres'), await freePort()];
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  writeFileSync(join(folder, 'password'), PASSWORD);
  const init = [
    '-D',
    'data',
    '-U',
    'memveil',
    '-A',
    'scram-sha-256',
    '--pwfile=password',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  ];
  execFileSync(program('initdb', 'postgresql'), init, {
    ...user,
    cwd: folder,
    stdio: ['ignore', 'ignore', 2],
  });
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    `fsync=${fsync}`,
  ];
  return launch({
    url: `postgres://memveil:${ENCODED_PASSWORD}@127.0.0.1:${port}/postgres`,
    folder,
    command: [
      program('postgres', 'postgresql'),
      '-D',
      'data',
      ...settings.flatMap((setting) => ['-c', setting]),
    ],
    options: { ...user },
    ready: /ready to accept connections/,
    // An immediate shutdown, after which it recovers as from a crash.
    stopSignal: 'SIGQUIT',
  });
}

/** PgBouncer in transaction mode, with one connection to each database, which all of its clients therefore share. */
export async function startPgBouncer(postgres: string): Promise<Server> {
  const [folder, port] = [dataFolder('pgbouncer'), await freePort()];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const url = new URL(postgres);
  const { username, password } = credentialsIn(url);
  writeFileSync(join(folder, 'users'), `"${username}" "${password}"\n`);
  const settings = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users',
    'pool_mode = transaction',
    'default_pool_size = 1',
  ];
  writeFileSync(join(folder, 'pgbouncer.ini'), settings.join('\n'));
  return launch({
    url: Object.assign(url, { port }).href,
    folder,
    command: [fromDebian('/usr/sbin/pgbouncer', 'pgbouncer'), 'pgbouncer.ini'],
    options: { ...user },
    ready: /process up/,
    stopSignal: 'SIGKILL',
  });
}

/** `clustered` makes it a node that belongs to no cluster yet. */
export async function startRedis({ clustered = false } = {}): Promise<Server> {
  const [folder, port] = [dataFolder('redis'), await freePort()];
  return launch({
    url: `redis://:${ENCODED_PASSWORD}@127.0.0.1:${port}`,
    folder,
    command: [
      program('redis-server', 'redis-server'),
      '--bind',
      '127.0.0.1',
      '--port',
      String(port),
      '--requirepass',
      PASSWORD,
      '--save',
      '',
      ...(clustered ? ['--cluster-enabled', 'yes', '--cluster-port', String(await freePort())] : []),
    ],
    ready: /Ready to accept connections/,
    stopSignal: 'SIGKILL',
  });
}

export async function startNeo4j(): Promise<Server> {
  const [folder, port] = [dataFolder('neo4j'), await freePort()];
  const settings = {
    'server.bolt.enabled': true,
    'server.bolt.listen_address': `127.0.0.1:${port}`,
    'server.bolt.advertised_address': `127.0.0.1:${port}`,
    'server.http.enabled': false,
    'dbms.security.auth_enabled': true,
    'dbms.usage_report.enabled': false,
    'client.allow_telemetry': false,
    'db.tx_log.preallocate': false,
    'server.memory.pagecache.size': '128m',
  };
  writeFileSync(
    join(folder, 'neo4j.conf'),
    Object.entries(settings)
      .map((pair) => pair.join('='))
      .join('\n'),
  );
  const opened = ['java.nio', 'java.io', 'sun.nio.ch'].map(
    (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
  );
  const main = [
    'org.neo4j.server.CommunityEntryPoint',
    `--home-dir=${folder}`,
    `--config-dir=${folder}`,
    '--console-mode',
  ];
  const server = await launch({
    url: `neo4j://neo4j:${ENCODED_PASSWORD}@127.0.0.1:${port}`,
    folder,
    command: [
      'java',
      '-Xmx768m',
      '-XX:TieredStopAtLevel=1',
      ...opened,
      '-cp',
      join(neo4jJars(), '*'),
      ...main,
    ],
    ready: /Started\./,
    stopSignal: 'SIGKILL',
  });

  const first = driver(`bolt://127.0.0.1:${port}`, auth.basic('neo4j', 'neo4j'), { telemetryDisabled: true });
  await first
    .executeQuery(
      "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password",
      { password: PASSWORD },
      { database: 'system' },
    )
    .finally(() => first.close());
  return server;
}

/** Qdrant's engine behind a shim. */
export async function startQdrant(): Promise<Server> {
  const [folder, port] = [dataFolder('qdrant'), await freePort()];
  return launch({
    url: `http://:${ENCODED_PASSWORD}@127.0.0.1:${port}`,
    folder,
    command: [python(), besideThis('qdrant_shim.py'), String(port), PASSWORD],
    ready: /Listening/,
    // The engine, as a library, writes its data out only when it is told to.
    stopSignal: 'SIGTERM',
  });
}

/** moto, which stands in for AWS KMS. */
export async function startMoto(): Promise<Server> {
  const [folder, port] = [dataFolder('moto'), await freePort()];
  return launch({
    url: `http://127.0.0.1:${port}`,
    folder,
    command: [python(), '-m', 'moto.server', '--host', '127.0.0.1', '--port', String(port)],
    options: { env: isolatedAws },
    ready: /Running on/,
    stopSignal: 'SIGKILL',
  });
}
