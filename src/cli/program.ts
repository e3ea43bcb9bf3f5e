import { Command } from 'commander';
import { VERSION } from '../platform/version.js';
import { backupCommand } from './commands/backup.js';
import { auditCommand } from './commands/compliance/audit.js';
import { correctCommand } from './commands/compliance/correct.js';
import { eraseCommand } from './commands/compliance/erase.js';
import { exportCommand } from './commands/compliance/export.js';
import { forgetCommand, retentionCommand } from './commands/compliance/forget.js';
import { holdsCommand, restrictCommand, suppressionsCommand } from './commands/compliance/holds.js';
import { peopleCommand } from './commands/compliance/people.js';
import { receiptCommand } from './commands/compliance/receipt.js';
import { requestsCommand } from './commands/compliance/requests.js';
import { demoCommand } from './commands/demo.js';
import { doctorCommand } from './commands/doctor.js';
import { evalCommand } from './commands/eval.js';
import { importCommand } from './commands/import.js';
import { keysCommand } from './commands/keys.js';
import { mcpCommand } from './commands/mcp.js';
import { modelsCommand } from './commands/models.js';
import { moveCommand } from './commands/move.js';
import { reindexCommand } from './commands/reindex.js';
import { restoreCommand } from './commands/restore.js';
import { rotateKeyCommand } from './commands/rotate-key.js';
import { serveCommand } from './commands/serve.js';
import { sweepCommand } from './commands/sweep.js';
import { unlearnCommand } from './commands/unlearn.js';
import { EXIT } from './output.js';

export function createProgram(): Command {
  const program = new Command('memveil')
    .description(
      'Long-term memory for AI agents that masks personal data and can prove that it forgot.\nSettings come from MEMVEIL_* environment variables. To see it work, run "memveil demo".',
    )
    .version(VERSION)
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.usage));

  for (const add of [
    serveCommand,
    demoCommand,
    mcpCommand,
    sweepCommand,
    peopleCommand,
    exportCommand,
    eraseCommand,
    forgetCommand,
    correctCommand,
    restrictCommand,
    holdsCommand,
    suppressionsCommand,
    retentionCommand,
    requestsCommand,
    receiptCommand,
    importCommand,
    unlearnCommand,
    keysCommand,
    auditCommand,
    backupCommand,
    restoreCommand,
    doctorCommand,
    reindexCommand,
    moveCommand,
    rotateKeyCommand,
    evalCommand,
    modelsCommand,
  ])
    add(program);

  return program;
}
