/** All that a program can name in a built memveil, a line for each: routes, fields, flags, settings and exports. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export async function surfaceOf(root: string, openApi): Promise<string[]> {
  const load = (path: string) => import(join(root, path));
  const lines = [
    ...routesIn(openApi),
    ...commandsOf((await load('dist/cli/program.js')).createProgram()),
    ...(await load('dist/settings/settings.js')).SETTING_NAMES.map((name) => `setting ${name}`),
  ];
  const { Memveil } = await load('dist/client/index.js');
  for (const [name, member] of Object.entries(new Memveil({ apiKey: 'none' })).filter(
    ([field]) => field !== 'api',
  ))
    lines.push(`client ${name}`, ...Object.keys(member).map((method) => `client ${name}.${method}`));
  for (const [entry, files] of Object.entries(
    JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports,
  )) {
    if (typeof files === 'string') continue;
    for (const [name, value] of Object.entries(await load(files.default)))
      lines.push(
        `export ${entry} ${name}`,
        ...Object.getOwnPropertyNames(value.prototype ?? {}).map(
          (method) => `export ${entry} ${name}.${method}`,
        ),
      );
    const declared = readFileSync(join(root, files.types), 'utf8').matchAll(
      /^export (?:interface |type (?!\*))(?:\{([^}]*)\}|(\w+))/gm,
    );
    for (const [, several, one] of declared)
      lines.push(...(several ?? one).match(/\w+/g).map((name) => `type ${entry} ${name}`));
  }
  return [...new Set<string>(lines)].toSorted();
}

function* routesIn({ paths, components }): Generator<string> {
  /** A request's enums must keep their values too. */
  function* fieldsOf(given, path: string, isRequest: boolean, within: string[] = []): Generator<string> {
    if (typeof given !== 'object' || within.includes(given.$ref)) return;
    const schema = given.$ref ? components.schemas[given.$ref.split('/').at(-1)] : given;
    const inner = (part, step = '') =>
      fieldsOf(part, path + step, isRequest, given.$ref ? [...within, given.$ref] : within);
    if (isRequest) for (const value of schema.enum ?? []) yield `${path}=${value}`;
    for (const part of [schema.anyOf, schema.oneOf, schema.allOf, schema.items].flat()) yield* inner(part);
    for (const [name, part] of Object.entries(schema.properties ?? {})) {
      yield `${path}.${name}`;
      yield* inner(part, `.${name}`);
    }
  }

  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { parameters = [], requestBody, responses }] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path}`;
      yield route;
      for (const { name, in: place, schema } of parameters)
        yield* fieldsOf({ properties: { [name]: schema } }, `${route} ${place}`, true);
      const replies = Object.entries(responses).filter(([status]) => status.startsWith('2'));
      for (const [part, { content = {} }] of [['body', requestBody ?? {}], ...replies])
        for (const { schema } of Object.values(content))
          yield* fieldsOf(schema, `${route} ${part}`, part === 'body');
    }
  }
}

function commandsOf(command, before = ''): string[] {
  const name = `${before}${command.name()}`;
  return [
    name,
    ...command.options.flatMap(({ short, long }) =>
      [short, long].flatMap((flag) => (flag ? `${name} ${flag}` : [])),
    ),
    ...command.commands.flatMap((inner) => commandsOf(inner, `${name} `)),
  ];
}
