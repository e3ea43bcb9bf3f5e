/** What a search for a person costs as a tenant grows, and what keeping its index adds to a write. */
import { en, Faker } from '@faker-js/faker';
import { openApp, type App } from '../dist/app.js';
import { systemCaller } from '../dist/auth/permissions.js';
import { table } from '../dist/eval/report.js';
import { updatePeopleIndex } from '../dist/indexing/people/update-index.js';
import { mask } from '../dist/masking/mask.js';
import { searchPeople } from '../dist/people/search.js';
import { itemAt } from '../dist/platform/lists.js';
import { remember } from '../dist/remember/remember.js';
import { createLog } from '../dist/settings/log.js';
import { readSettings } from '../dist/settings/settings.js';
import { inheritedEnvironment } from './support/environment.js';
import { withFolder } from './support/files.js';
import { median, rateOf, ratio, timed } from './support/timing.js';

const SIZES = [10_000, 100_000] as const;
const SEARCHES = 500;
const CLIENTS = 32;
const NO_MODEL = { MEMVEIL_EMBEDDER: 'none', MEMVEIL_TAGGER: 'none' };
const ROUNDS = 8;

const caller = systemCaller('cli', 'default');
const random = new Faker({ locale: en, seed: 1 });

interface Person {
  userId: string;
  name: string;
  email: string;
  phone: string;
}

/** First names and surnames recur, as they do among real people. */
function newPerson(number: number): Person {
  const [first, last] = [random.person.firstName(), random.person.lastName()];
  return {
    userId: `user-${number}`,
    name: `${first} ${last}`,
    email: `${first}.${number}@example.org`,
    phone: `+44 7700 ${String(number).padStart(6, '0')}`,
  };
}

export async function run(): Promise<void> {
  await withApp(NO_MODEL, (small) => withApp(NO_MODEL, (large) => measureSearches(small, large)));
  const rows = [
    ...(await withApp({}, (app) => measureWrites(app, 'the default set-up'))),
    ...(await withApp(NO_MODEL, (app) => measureWrites(app, 'no model'))),
  ];
  console.log(
    table([['set-up', 'writes with new values', 'ms a write', 'index, ms a write', 'added, %'], ...rows]),
  );
}

function withApp<T>(environment: Record<string, string>, work: (app: App) => Promise<T>): Promise<T> {
  return withFolder(async (folder) => {
    const settings = readSettings({ ...inheritedEnvironment(), MEMVEIL_DATA_DIR: folder, ...environment });
    const app = await openApp(settings, { mode: 'create', log: createLog(settings) });
    return app.models
      .start()
      .then(() => work(app))
      .finally(() => app.close());
  });
}

async function measureSearches(small: App, large: App): Promise<void> {
  const people = Array.from({ length: SIZES[1] }, (_, i) => newPerson(i));
  for (const [i, { services }] of [small, large].entries()) {
    await rateOf(people.slice(0, SIZES[i]), CLIENTS, ({ userId, name, email, phone }) => {
      const knownValues = Object.entries({ PERSON: name, EMAIL: email, PHONE: phone }).map(
        ([type, value]) => ({ type, value }),
      );
      return mask(services, caller, { userId, text: 'Hello', knownValues });
    });
    const { ms } = await timed(() => updatePeopleIndex(services));
    console.log(`Indexing ${SIZES[i]} users from nothing took ${(ms / 1000).toFixed(1)} s.`);
  }

  const kinds: Record<string, (person: Person) => string> = {
    'e-mail address': ({ email }) => email,
    'phone number': ({ phone }) => phone,
    'whole name': ({ name }) => name,
    'user id': ({ userId }) => userId,
    'a value that nobody has': ({ email }) => `no.${email}`,
  };
  const rows = [];
  for (const [k, [kind, valueOf]] of Object.entries(kinds).entries()) {
    const times: [number[], number[]] = [[], []];
    // The two take turns, so that both meet the same machine. Nobody is looked for twice, so no vault is open yet.
    for (const person of people.slice(k * SEARCHES, (k + 1) * SEARCHES)) {
      for (const [i, { services }] of [small, large].entries()) {
        const value = valueOf(person);
        const { ms, result } = await timed(() => searchPeople(services, caller, { value, limit: 100 }));
        if (
          !result.complete ||
          result.items.some(({ userId }) => userId === person.userId) === value.startsWith('no.')
        )
          throw new Error('A search gave the wrong answer.');
        itemAt(times, i).push(ms);
      }
    }
    rows.push([kind, ...times.map((own) => median(own).toFixed(2)), ratio(times[1], times[0])]);
  }
  console.log(
    `\n${table([['search by, median ms', ...SIZES.map((size) => `${size} users`), 'ratio'], ...rows])}\n`,
  );
}

/**
 * The index is updated in the background, so this times a round of writes and then the update that they cause. Each
 * write of a round is for another user, so no two share the update's work.
 */
async function measureWrites({ services }: App, setUp: string): Promise<string[][]> {
  const rows = [];
  let users = 0;
  const people = Array.from({ length: 500 }, () => newPerson(users++));
  await rateOf(people, CLIENTS, ({ userId }) =>
    remember(services, caller, { userId, text: 'The parcel came late again' }),
  );
  await updatePeopleIndex(services);

  for (const every of [10, 1]) {
    const total = { writes: 0, writing: 0, indexing: 0 };
    for (let round = 0; round < ROUNDS; round++) {
      const writing = await timed(() =>
        rateOf(people, CLIENTS, ({ userId }) => {
          const contact = total.writes++ % every === 0 ? `, so write to ${newPerson(users++).email}` : '';
          return remember(services, caller, {
            userId,
            text: `The ${random.commerce.productName()} came late${contact}`,
          });
        }),
      );
      total.writing += writing.ms;
      total.indexing += (await timed(() => updatePeopleIndex(services))).ms;
    }
    const { writes, writing, indexing } = total;
    rows.push([
      setUp,
      `1 in ${every}`,
      ...[writing / writes, indexing / writes].map((ms) => ms.toFixed(3)),
      ((100 * indexing) / writing).toFixed(1),
    ]);
  }
  return rows;
}
