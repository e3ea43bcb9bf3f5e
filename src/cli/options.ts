/** Options that several commands share. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { z } from 'zod';
import { Time } from '../contract/common.js';
import type { CaseFields } from '../contract/compliance/cases.js';
import { RecallRequest } from '../contract/recall.js';
import { DEFAULT_TENANT } from '../domain/access.js';
import { DATE_ORDERS } from '../import/read/dates.js';
import type { OutputOptions } from './output.js';

/** An option parser that refuses a value which the schema refuses. */
export function checkedBy(schema: z.ZodType<string>): (value: string) => string {
  return (value) => {
    const fault = schema.safeParse(value).error?.issues[0]?.message;
    if (fault !== undefined) throw new InvalidArgumentError(`It ${fault}.`);
    return value;
  };
}

export function dateOrderOption(): Option {
  return new Option('--date-order <order>', 'whether 03/04/2026 has the day or the month first').choices(
    DATE_ORDERS,
  );
}

export function timeZoneOption(): Option {
  return new Option('--time-zone <zone>', 'the zone of times that have no offset (default: "UTC")').argParser(
    checkedBy(RecallRequest.shape.timeZone),
  );
}

export interface CaseOptions extends OutputOptions {
  tenant: string;
  reference?: string;
  received?: string;
}

export function tenantOption(): Option {
  return new Option('--tenant <name>', 'the tenant').default(DEFAULT_TENANT);
}

/** Adds the options of a privacy request. */
export function asCase(command: Command): Command {
  return command
    .addOption(tenantOption())
    .option('--reference <text>', 'your case number, signed into the receipt')
    .option(
      '--received <date>',
      'when the request reached you, such as 2026-06-15 (default: now)',
      checkedBy(Time),
    );
}

export function caseFieldsOf({ reference, received }: CaseOptions): CaseFields {
  return { reference, receivedAt: received };
}
