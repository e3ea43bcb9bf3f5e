/** The filter grammar of S3 Vectors, as its user guide gives it. */
import { z } from 'zod';

const Scalar = z.union([z.string(), z.number(), z.boolean()]);
export const Metadata = z.record(z.string(), z.union([Scalar, z.array(Scalar).min(1)]));
export type Metadata = z.infer<typeof Metadata>;

type Value = Metadata[string] | undefined;
type Test = (metadata: Metadata) => boolean;

const MOST_CONSTRAINTS = 100;
const MOST_BYTES = 10_240;

const equals = (value: Value, wanted: unknown): boolean => [value].flat().some((item) => item === wanted);
const isAmong = (value: Value, list: unknown[]): boolean => list.some((wanted) => equals(value, wanted));

function operator<T>(schema: z.ZodType<T>, holds: (value: Value, operand: T) => boolean) {
  return (operand: unknown): ((value: Value) => boolean) => {
    const parsed = schema.parse(operand);
    return (value) => holds(value, parsed);
  };
}
const comparison = (holds: (value: number, bound: number) => boolean) =>
  operator(z.number(), (value, bound) => typeof value === 'number' && holds(value, bound));

const OPERATORS = new Map(
  Object.entries({
    $eq: operator(Scalar, equals),
    $ne: operator(Scalar, (value, unwanted) => !equals(value, unwanted)),
    $gt: comparison((value, bound) => value > bound),
    $gte: comparison((value, bound) => value >= bound),
    $lt: comparison((value, bound) => value < bound),
    $lte: comparison((value, bound) => value <= bound),
    $in: operator(z.array(Scalar).min(1), isAmong),
    $nin: operator(z.array(Scalar).min(1), (value, list) => !isAmong(value, list)),
    $exists: operator(z.boolean(), (value, exists) => (value !== undefined) === exists),
  }),
);

/** Throws for anything outside the grammar or its limits. Several fields need an explicit `$and`. */
export function compileFilter(filter: unknown): Test {
  let constraints = 0;

  function compile(node: unknown): Test {
    const [[key, operand]] = z.tuple([z.tuple([z.string(), z.unknown()])]).parse(Object.entries(node ?? {}));
    if (key === '$and' || key === '$or') {
      const tests = z.array(z.unknown()).min(1).parse(operand).map(compile);
      return (metadata) => tests[key === '$and' ? 'every' : 'some']((test) => test(metadata));
    }
    if (key.startsWith('$')) throw new RangeError(`Invalid filter: ${key}`);
    const tests = Object.entries(typeof operand === 'object' ? (operand ?? {}) : { $eq: operand }).map(
      ([name, value]) => {
        const known = OPERATORS.get(name);
        if (!known) throw new RangeError(`Invalid filter: ${name}`);
        constraints += [value].flat().length;
        return known(value);
      },
    );
    if (tests.length === 0) throw new RangeError('Invalid filter: no operator');
    return (metadata) => tests.every((test) => test(metadata[key]));
  }

  const test = compile(filter);
  if (constraints > MOST_CONSTRAINTS || JSON.stringify(filter).length > MOST_BYTES)
    throw new RangeError('Invalid filter: too large');
  return test;
}
