/** Options that several commands share. */
import { InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { RecallRequest } from '../contract/recall.js';
import { DATE_ORDERS } from '../import/read/dates.js';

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
