import { LIMITS } from '../../domain/limits.js';
import { PROBLEMS } from '../../platform/errors.js';
import { groupBy } from '../../platform/lists.js';
import type { OpenApiDocument, Operation, Payload } from './document.js';
import { field, fieldsOf, typeOf } from './fields.js';
import { code, html, joined, prose, textOf, type Content } from './html.js';
import { STYLE } from './style.js';

interface Route extends Operation {
  method: string;
  path: string;
}

/** The API reference as one page, which loads nothing and runs nothing. */
export function referencePage({ info, paths }: OpenApiDocument): string {
  const all = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      path,
      method: method.toUpperCase(),
    })),
  );
  const routes = [...groupBy(all, ({ path }) => path.split('/')[1]).values()].flat();
  const body = html`<header>
      <h1>${info.title} API <small>${info.version}</small></h1>
      <p>${prose(info.description)}</p>
      <p>
        Send <code>Authorization: Bearer &lt;key or JWT&gt;</code>, with the scope that the route names. A
        body is JSON of up to ${LIMITS.bodyBytes / 2 ** 20} MiB, and an unknown field is refused. Any route
        may answer with <a href="#problems">a problem</a>. For programs there is
        <a href="openapi.json">openapi.json</a>.
      </p>
    </header>
    <nav id="routes" aria-label="Routes">
      <ul>
        ${routes.map(link)}
      </ul>
    </nav>
    <main>${routes.map(section)} ${problems(routes[0]?.responses['default'])}</main>`;
  return [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<title>${textOf(info.title)} API</title><style>${STYLE}</style></head>`,
    `<body>${textOf(body)}</body></html>`,
  ].join('');
}

function anchorOf({ method, path }: Route): string {
  return `${method}${path}`.toLowerCase().replace(/[{}]/g, '').replace(/\W+/g, '-');
}

function titleOf({ method, path }: Route): Content {
  return html`<b class="method">${method}</b> ${code(path)}`;
}

function link(route: Route): Content {
  return html`<li>
    <a href="#${anchorOf(route)}">${titleOf(route)}</a> <span>${prose(route.summary)}</span>
  </li>`;
}

function section(route: Route): Content {
  const { summary, description, security = [], parameters = [], requestBody, responses } = route;
  const scopes = security.flatMap((scheme) => Object.values(scheme).flat());
  const inputs = parameters.map(({ name, schema, required = false, in: place, description: meaning }) =>
    field(name, { ...schema, description: meaning ?? schema.description }, { required, place }),
  );
  const replies = Object.entries(responses).filter(([status]) => status !== 'default');
  return html`<section id="${anchorOf(route)}">
    <h2>${titleOf(route)}</h2>
    <p>${prose(summary)}</p>
    ${description && html`<p>${prose(description)}</p>`}
    <p class="scope">
      ${scopes.length > 0 ? ['Scope: ', joined(scopes.map(code), ', ')] : security.length > 0 ? 'Any credential' : 'Open to all'}
    </p>
    ${
      inputs.length > 0 &&
      html`<h3>Parameters</h3>
        <ul class="fields">
          ${inputs}
        </ul>`
    }
    ${
      requestBody &&
      html`<h3>Body</h3>
        ${contentOf(requestBody)}`
    }
    <h3>Replies</h3>
    ${replies.map(([status, payload]) => reply(status, payload))}
    <p><a href="#routes">All routes</a></p>
  </section>`;
}

function reply(status: string, payload: Payload): Content {
  // That is what the generator calls a reply which has no description.
  const title = html`<b>${status}</b>
    ${payload.description !== 'Default Response' && prose(payload.description)}`;
  if (!payload.content) return html`<p>${title}</p>`;
  return html`<details>
    <summary>${title}</summary>
    ${contentOf(payload)}
  </details>`;
}

function contentOf({ content = {} }: Payload): Content {
  return Object.entries(content).map(
    ([type, { schema }]) =>
      html`<p class="type">${code(type)}: ${typeOf(schema)}</p>
        ${fieldsOf(schema)}`,
  );
}

/** Every route has the same default reply, so it is shown once. */
function problems(payload: Payload = {}): Content {
  const codes = Object.entries(PROBLEMS).map(
    ([name, [status, title]]) => html`<li><b>${status}</b> <code class="name">${name}</code> ${title}</li>`,
  );
  return html`<section id="problems">
    <h2>Problems</h2>
    ${contentOf(payload)}
    <h3>Codes</h3>
    <ul class="fields">
      ${codes}
    </ul>
  </section>`;
}
