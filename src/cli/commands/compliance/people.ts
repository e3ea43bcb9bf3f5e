import { Option, type Command } from 'commander';
import {
  MergeRequest,
  SearchRequest,
  type FoundPerson,
  type ListedPerson,
  type ListPeopleQuery,
  type SearchReply,
} from '../../../contract/compliance/people.js';
import { parse } from '../../../contract/parse.js';
import { LIMITS } from '../../../domain/limits.js';
import { updatePeopleIndex } from '../../../indexing/people/update-index.js';
import { listPeople } from '../../../people/list-people.js';
import { mergePeople } from '../../../people/merge/merge.js';
import { searchPeople } from '../../../people/search.js';
import { describeErasure } from '../../describe-erasure.js';
import { asCase, caseFieldsOf, tenantOption, type CaseOptions } from '../../options.js';
import {
  allPages,
  columns,
  EXIT,
  print,
  progressBar,
  quoted,
  subcommand,
  warn,
  type OutputOptions,
} from '../../output.js';
import { withApp, withTenant } from '../../with-app.js';

type Options = OutputOptions & { tenant: string };

const RELATIONS: Record<FoundPerson['relation'], string> = {
  user_id: 'their user id',
  own: 'their own',
  someone_else: "someone else's",
  unknown: 'not known',
};

export function peopleCommand(program: Command): void {
  const people = program.command('people').description('find, list and merge users');

  subcommand(
    people,
    'search <value>',
    'find a person by e-mail address, phone, name, any other value or user id',
    'memveil people search odile@example.org',
  )
    .addOption(tenantOption())
    .action(async (value: string, options: Options) => {
      const request = parse(SearchRequest, { value, limit: LIMITS.pageSize }, 'the value');
      const found = await withTenant(options.tenant, async (services, caller) => {
        await updatePeopleIndex(services);
        const all = await searchPeople(services, caller, request);
        while (all.nextCursor !== null) {
          const { items, teams, nextCursor } = await searchPeople(services, caller, {
            ...request,
            cursor: all.nextCursor,
          });
          Object.assign(all, {
            items: [...all.items, ...items],
            teams: [...all.teams, ...teams],
            nextCursor,
          });
        }
        return all;
      });
      print(options, found, describeSearch(found));
      if (!found.complete) process.exitCode = EXIT.unfinished;
    });

  subcommand(people, 'list', "list a tenant's users", 'memveil people list --only restricted')
    .addOption(new Option('--only <state>', 'only the users in this state').choices(['held', 'restricted']))
    .addOption(tenantOption())
    .action(async (options: Options & Pick<ListPeopleQuery, 'only'>) => {
      const items = await withTenant(options.tenant, (services, caller) =>
        allPages((cursor) =>
          listPeople(services, caller, { only: options.only, cursor, limit: LIMITS.pageSize }),
        ),
      );
      print(options, { items }, describePeople(items));
    });

  asCase(
    subcommand(
      people,
      'merge <from> <into>',
      "copy one user's memory into another's, and erase the first",
      'memveil people merge guest-7 u-42',
    ),
  ).action(async (from: string, into: string, options: CaseOptions) => {
    const request = parse(MergeRequest, { from, into, ...caseFieldsOf(options) }, 'the arguments');
    const merge = await withTenant(options.tenant, async (services, caller) => {
      await services.embedder?.start(progressBar());
      return mergePeople(services, caller, request);
    });
    warn(merge);
    const behind = merge.pending.length > 0 ? ' A running server will index them.' : '';
    print(
      options,
      merge,
      `Records copied into ${merge.newUser ? 'a new user' : 'the user'}: ${Object.keys(merge.ids).length}.${behind}\n${describeErasure(merge.erasure)}`,
    );
    if (merge.status !== 'completed') process.exitCode = EXIT.unfinished;
  });

  subcommand(
    people,
    'index',
    'make every user searchable now, as a running server does by itself',
    'memveil people index',
  ).action(async (options: OutputOptions) => {
    const remaining = await withApp('existing', ({ services }) =>
      updatePeopleIndex(services, { progress: progressBar() }),
    );
    const rest = `${remaining} users or teams cannot be indexed, because their key is missing. Restore the key store from its newest backup.`;
    print(options, { remaining }, remaining === 0 ? 'Every user and team can be searched.' : rest);
    if (remaining > 0) process.exitCode = EXIT.unfinished;
  });
}

function describeSearch({ notice, items, teams }: SearchReply): string {
  const found = [
    ...items.map((person) => ({
      ...person,
      who: idOf(person),
      whose: RELATIONS[person.relation],
      state: stateOf(person),
    })),
    ...teams.map((team) => ({ ...team, who: `team ${team.team}`, ref: '', whose: '', state: '' })),
  ];
  const rows = found.map(({ who, ref, whose, match, records, state }) => [
    who,
    ref,
    whose,
    match,
    records,
    state,
  ]);
  const table = rows.length > 0 && columns(['user', 'ref', 'whose value', 'match', 'records', 'state'], rows);
  return [notice, table].filter(Boolean).join('\n');
}

function describePeople(people: readonly ListedPerson[]): string {
  if (people.length === 0) return 'There are no such users.';
  const rows = people
    .map(
      (person) =>
        [
          idOf(person),
          person.ref,
          person.memories,
          person.facts,
          person.lastActiveAt ?? '',
          stateOf(person),
        ] as const,
    )
    .toSorted(([a], [b]) => a.localeCompare(b));
  return columns(['user', 'ref', 'memories', 'facts', 'last active', 'state'], rows);
}

function idOf({ userId }: Pick<ListedPerson, 'userId'>): string {
  return userId === null ? '(id not known)' : quoted(userId);
}

function stateOf({
  state,
  held,
  restricted,
  suppressed,
}: (FoundPerson & { suppressed?: boolean }) | ListedPerson): string {
  return [
    state === 'being_erased' && 'being erased',
    held && 'held',
    restricted && 'restricted',
    suppressed && 'suppressed',
  ]
    .filter(Boolean)
    .join(', ');
}
