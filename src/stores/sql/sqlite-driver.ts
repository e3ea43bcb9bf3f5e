import { setTimeout as sleep } from 'node:timers/promises';
import {
  SqliteDriver,
  type CompiledQuery,
  type DatabaseConnection,
  type QueryResult,
  type SqliteDialectConfig,
} from 'kysely';
import { codeOf } from '../../platform/errors.js';

/** How long a statement waits for another process's lock. */
export const BUSY_TIMEOUT_MS = 5000;
const PAUSE_WHILE_BUSY_MS = 2;

export function isBusy(error: unknown): boolean {
  return error instanceof Error && (codeOf(error.cause)?.startsWith('SQLITE_BUSY') ?? false);
}

/**
 * Keeps writers from holding up reads. Kysely's own driver has one connection, which a long transaction keeps, and
 * SQLite's own wait for another process's lock would block the event loop.
 */
export class SharingDriver extends SqliteDriver {
  readonly #config: SqliteDialectConfig;
  /** Maps the caller that is using the main connection to that connection. */
  readonly #holders = new Map<DatabaseConnection, DatabaseConnection>();
  #inTransaction = false;
  #spare: Promise<{ driver: SqliteDriver; connection: DatabaseConnection }> | undefined;

  constructor(config: SqliteDialectConfig) {
    super(config);
    this.#config = config;
  }

  /** Returns a stand-in. Its first statement decides whether it uses the main or the spare connection. */
  override async acquireConnection(): Promise<DatabaseConnection> {
    const caller: DatabaseConnection = {
      executeQuery: async (query) => {
        for (const deadline = performance.now() + BUSY_TIMEOUT_MS; ; await sleep(PAUSE_WHILE_BUSY_MS)) {
          try {
            return await this.#execute(caller, query);
          } catch (error) {
            if (!isBusy(error) || performance.now() > deadline) throw error;
            // A transaction takes its lock as it begins, so none is open.
            await this.releaseConnection(caller);
          }
        }
      },
      streamQuery() {
        throw new RangeError('Queries are not streamed');
      },
    };
    return caller;
  }

  override async releaseConnection(caller?: DatabaseConnection): Promise<void> {
    if (!caller || !this.#holders.delete(caller)) return;
    this.#inTransaction = false;
    await super.releaseConnection();
  }

  override async destroy(): Promise<void> {
    await (await this.#spare)?.driver.destroy();
    await super.destroy();
  }

  async #execute<Row>(caller: DatabaseConnection, query: CompiledQuery): Promise<QueryResult<Row>> {
    let main = this.#holders.get(caller);
    // The spare connection serves reads only during a transaction, because each commit empties its page cache.
    if (!main && this.#inTransaction && query.sql.startsWith('select'))
      return (await (this.#spare ??= this.#openSpare())).connection.executeQuery(query);
    if (!main) this.#holders.set(caller, (main = await super.acquireConnection()));
    this.#inTransaction ||= query.sql === 'begin';
    return main.executeQuery(query);
  }

  async #openSpare(): Promise<{ driver: SqliteDriver; connection: DatabaseConnection }> {
    const driver = new SqliteDriver(this.#config);
    await driver.init().catch((error: unknown) => {
      this.#spare = undefined;
      throw error;
    });
    return { driver, connection: await driver.acquireConnection() };
  }
}
