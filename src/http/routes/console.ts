import { readFile } from 'node:fs/promises';
import { builtFile } from '../../platform/built-file.js';
import type { Api } from '../api.js';

/** The page may load its own files and call this server, and nothing else. No string can become markup or script. */
const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
};

const FILES = {
  '/': ['welcome.html', 'text/html'],
  '/console': ['index.html', 'text/html'],
  '/console/app.js': ['app.js', 'text/javascript'],
  '/console/app.css': ['app.css', 'text/css'],
  '/console/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

export function consoleRoutes(api: Api): void {
  const route = { config: { scope: 'open' }, schema: { hide: true } } as const;
  for (const [path, [name, type]] of Object.entries(FILES)) {
    api.get(path, route, async (_request, reply) =>
      reply
        .headers(HEADERS)
        .type(`${type}; charset=utf-8`)
        .send(await readFile(builtFile(`console/${name}`))),
    );
  }
  // Relative, as the page's own links are, so that it also works under a proxy's prefix.
  api.get('/console/', route, async (_request, reply) => reply.redirect('../console'));
}
