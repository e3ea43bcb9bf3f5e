import type { Problem, Summary } from '../import/report.js';

export function describeProblem({ file, line, item, reason }: Problem): string {
  return `${file === undefined ? '' : `${file}, `}line ${line}${item === undefined ? '' : `, item ${item}`}: ${reason}.`;
}

export function describeSummary(
  { imported, existing, skipped, rejected, pending, stopped }: Summary,
  dryRun: boolean,
): string {
  return [
    `${dryRun ? 'Would import' : 'Imported'}: ${listed(imported) || 'nothing'}.`,
    listed(existing) && `Already there: ${listed(existing)}.`,
    listed(skipped) && `Left out: ${listed(skipped)}.`,
    rejected > 0 &&
      `Rejected: ${rejected}. Fix those rows and run the import again; the other rows are not stored twice.`,
    pending !== null &&
      `An index is behind: ${pending} A running server catches up, and so does running the import again.`,
    stopped !== null && `The import was interrupted: ${stopped} Run it again to continue.`,
  ]
    .filter(Boolean)
    .join('\n');
}

function listed(counts: Summary['imported']): string {
  return Object.entries(counts)
    .map(([type, count]) => `${count} ${count === 1 ? type : plural(type)}`)
    .join(', ');
}

function plural(type: string): string {
  return type === 'audit' ? 'audit entries' : `${type.replace(/memory$/, 'memorie')}s`;
}
