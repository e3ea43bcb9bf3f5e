import type { Schema } from './document.js';
import { code, html, joined, prose, textOf, type Content } from './html.js';

/** Nobody reads a longer one. The OpenAPI document has it. */
const LONGEST_PATTERN = 80;

/** One field: its name, type, limits and meaning, and below it the fields that it holds. */
export function field(name: string, schema: Schema, notes: { required: boolean; place?: string }): Content {
  const description =
    schema.description ?? choicesOf(schema).find((choice) => choice.description)?.description;
  return html`<li>
    <code class="name">${name}</code> ${notes.required && html`<b class="required">required</b>`}
    <span class="type">${notes.place && `in the ${notes.place}: `}${typeOf(schema)}</span>
    ${description && html`<p>${prose(description)}</p>`} ${fieldsOf(schema)}
  </li>`;
}

/** The fields of an object, of a list's items or of a map's values; of each form, where there are several. */
export function fieldsOf(schema: Schema): Content {
  const forms = objectsIn(schema);
  return forms.map(({ properties = {}, required = [] }, i) => {
    const fields = Object.entries(properties).map(([name, inner]) =>
      field(name, inner, { required: required.includes(name) }),
    );
    return html`${forms.length > 1 && html`<p class="form">Form ${i + 1} of ${forms.length}</p>`}
      <ul class="fields">
        ${fields}
      </ul>`;
  });
}

/** A schema's type and limits, in words. */
export function typeOf(schema: Schema): Content {
  const words = new Map(
    choicesOf(schema)
      .map(wordsFor)
      .map((choice) => [textOf(choice), choice]),
  );
  return [
    joined([...words.values()], ' or '),
    schema.default !== undefined && ['; default ', literal(schema.default)],
  ];
}

function choicesOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];
}

function objectsIn(schema: Schema): Schema[] {
  return choicesOf(schema).flatMap((choice) => {
    if (Object.keys(choice.properties ?? {}).length > 0) return [choice];
    const inner = choice.items ?? valuesOf(choice);
    return inner ? objectsIn(inner) : [];
  });
}

function valuesOf({ properties, additionalProperties: values }: Schema): Schema | undefined {
  return !properties && typeof values === 'object' ? values : undefined;
}

function wordsFor(schema: Schema): Content {
  const { type = 'any value', format, items, propertyNames = { type: 'string' } } = schema;
  const allowed = schema.const === undefined ? schema.enum : [schema.const];
  if (allowed) return joined(allowed.map(literal), ' | ');
  const values = valuesOf(schema);
  if (values) return ['map from ', typeOf(propertyNames), ' to ', typeOf(values)];
  const limits = limitsOf(schema);
  return [
    format ?? [type].flat().join(' or '),
    limits.length > 0 && [' (', joined(limits, ', '), ')'],
    items && [' of ', typeOf(items)],
  ];
}

function limitsOf(schema: Schema): Content[] {
  const { pattern, format, exclusiveMinimum: above, exclusiveMaximum: below } = schema;
  return [
    range(schema.minimum, schema.maximum, ''),
    above !== undefined && `above ${above}`,
    below !== undefined && `below ${below}`,
    range(schema.minLength, schema.maxLength, ' characters'),
    range(schema.minItems || undefined, schema.maxItems, ' items'),
    pattern !== undefined &&
      !format &&
      (pattern.length > LONGEST_PATTERN ? 'see its pattern in openapi.json' : ['matching ', code(pattern)]),
  ].filter((limit) => limit !== false);
}

function range(least: number | undefined, most: number | undefined, unit: string): string | false {
  // Every integer is bounded by what JavaScript can hold, which is no limit of ours.
  const [from, to] = [least, most].map((bound) =>
    bound === undefined || Math.abs(bound) === Number.MAX_SAFE_INTEGER
      ? undefined
      : bound.toLocaleString('en'),
  );
  if (from && to) return `${from} to ${to}${unit}`;
  if (from) return `${from} or more${unit}`;
  return to !== undefined && `up to ${to}${unit}`;
}

function literal(value: unknown): Content {
  return code(JSON.stringify(value));
}
