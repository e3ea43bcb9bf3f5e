import { once } from 'node:events';
import type { Command } from 'commander';
import { Memveil } from '../../client/memveil.js';
import { CallerId } from '../../contract/common.js';
import { parse } from '../../contract/parse.js';
import { openMemveil } from '../../embedded.js';
import { SetupError } from '../../platform/errors.js';
import { subcommand } from '../output.js';
import { stopSignal } from '../stop-signal.js';

interface Options {
  user?: string;
  url?: string;
  reveal?: boolean;
}

export function mcpCommand(program: Command): void {
  subcommand(
    program,
    'mcp',
    "serve one user's memory as MCP tools over stdio (--json has no effect)",
    'memveil mcp --user u-42',
  )
    .option('--user <userId>', 'the user; optional with --url and an API key that is bound to a user')
    .option('--url <url>', 'connect to this server with MEMVEIL_API_KEY, instead of opening the data folder')
    .option('--reveal', 'show the model real values instead of tokens such as [EMAIL_1]')
    .action(async ({ user, url, reveal = false }: Options, command: Command) => {
      if ((user ?? url) === undefined) command.error('error: give --user');
      const userId = parse(CallerId.optional(), user, '--user');
      const [{ serveStdio }, { mcpServer }] = await Promise.all([
        import('@modelcontextprotocol/server/stdio'),
        import('../../mcp/tools.js'),
      ]);
      const embedded = url === undefined ? await openMemveil({ agent: 'mcp' }) : undefined;
      const memveil = embedded ?? (await connect(url, userId));

      const connection = serveStdio(() => mcpServer(memveil, { userId, reveal }));
      await Promise.race([once(process.stdin, 'close'), stopSignal()]);
      await connection.close();
      await embedded?.close();
    });
}

/** Tries one call, so that the operator sees a wrong URL, key or user at start-up, before the model does. */
async function connect(url: string | undefined, userId: string | undefined): Promise<Memveil> {
  try {
    const memveil = new Memveil({ url });
    await memveil.facts.list({ userId, limit: 1 }).page();
    return memveil;
  } catch (error) {
    throw new SetupError(
      error instanceof Error
        ? error.message.replace(/^memveil: /, '').replace(/^userId:/, '--user')
        : 'The server cannot be used.',
    );
  }
}
