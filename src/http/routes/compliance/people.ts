import { pageOf } from '../../../contract/common.js';
import {
  ListedPerson,
  ListPeopleQuery,
  Merge,
  MergeRequest,
  SearchReply,
  SearchRequest,
} from '../../../contract/compliance/people.js';
import { listPeople } from '../../../people/list-people.js';
import { mergePeople } from '../../../people/merge/merge.js';
import { searchPeople } from '../../../people/search.js';
import type { Services } from '../../../services.js';
import type { Api } from '../../api.js';
import { route } from '../../route.js';

export function peopleRoutes(api: Api, services: Services): void {
  route(api, 'POST /people/search', 'erase', {
    summary: 'Find a person by an e-mail address, a phone number, a name, any other value or a user id',
    body: SearchRequest,
    reply: [200, SearchReply],
    handle: ({ caller, body }) => searchPeople(services, caller, body),
  });

  route(api, 'GET /people', 'erase', {
    summary: "List the tenant's users",
    querystring: ListPeopleQuery,
    reply: [200, pageOf(ListedPerson)],
    handle: ({ caller, query }) => listPeople(services, caller, query),
  });

  route(api, 'POST /people/merge', 'erase', {
    summary: "Copy a guest's memory into a user's, and erase the guest",
    idempotent: true,
    body: MergeRequest,
    reply: [200, Merge],
    whileOpen: Merge,
    handle: ({ caller, body, idempotencyKey }) => mergePeople(services, caller, body, idempotencyKey),
  });
}
