/** Builds the client's methods from routes. */
import type { Page } from '../contract/common.js';
import { Listing } from './listing.js';
import type { CallOptions, Request, Transport } from './transport.js';

/** The input may be left out when all of its fields may. */
type Arguments<Input> =
  Record<string, never> extends Input
    ? [input?: Input, options?: CallOptions]
    : [input: Input, options?: CallOptions];

/** A request as a caller writes it, before the server has filled in its defaults. */
export type Given<Input, Defaulted extends keyof Input> = Omit<Input, Defaulted> &
  Partial<Pick<Input, Defaulted>>;

type Route = `${Request['method']} /${string}`;

export class Endpoints {
  constructor(private readonly transport: Transport) {}

  call<Input extends object, Reply>(
    route: Route,
    repeat: Request['repeat'] = 'safe',
  ): (...call: Arguments<Input>) => Promise<Reply> {
    return (...[input, options]) => this.transport.json(requestOf(route, input, repeat), options);
  }

  /** For a route with `{id}` in it. */
  on<Input extends object, Reply>(
    route: Route,
    repeat: Request['repeat'] = 'safe',
  ): (id: string, ...call: Arguments<Input>) => Promise<Reply> {
    return async (id, ...[input, options]) => {
      // URL parsing would drop such a path segment, and the request would reach another route.
      if (/^\.{0,2}$/.test(id)) throw new TypeError('memveil: an id in a path cannot be empty, "." or "..".');
      return this.transport.json(
        requestOf(route.replace('{id}', encodeURIComponent(id)), input, repeat),
        options,
      );
    };
  }

  list<Query extends object, Item>(
    path: `/${string}`,
  ): (...call: Arguments<Omit<Query, 'cursor' | 'limit'> & { limit?: number }>) => Listing<Item> {
    return (...[query, options]) =>
      new Listing((cursor) =>
        this.transport.json<Page<Item>>(requestOf(`GET ${path}`, { ...query, cursor }, 'safe'), options),
      );
  }

  download<Query extends object, Line>(
    path: `/${string}`,
  ): (...call: Arguments<Query>) => AsyncIterable<Line> {
    return (...[query, options]) => this.transport.lines(requestOf(`GET ${path}`, query, 'safe'), options);
  }

  /** Never repeated, since each attempt is recorded as a request of its own. */
  file<Input extends object>(
    route: Route,
    format: string,
  ): (...call: Arguments<Input>) => Promise<{ text: string; headers: Headers }> {
    return (...[input, options]) =>
      this.transport.file(requestOf(route, { ...input, format }, 'never'), options);
  }
}

function requestOf(route: string, input: object | undefined, repeat: Request['repeat']): Request {
  const [method, path = ''] = route.split(' ');
  return { method: method as Request['method'], path, input, repeat };
}
