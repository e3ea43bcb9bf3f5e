import type { DeleteQuery, PersonQuery, ReadQuery, UserQuery, WhereQuery } from '../contract/common.js';
import type {
  AuditCheckpoint,
  AuditEntry,
  AuditFilter,
  AuditQuery,
  ChainState,
} from '../contract/compliance/audit.js';
import type { Correction, CorrectionRequest } from '../contract/compliance/corrections.js';
import type {
  Deletion,
  DeletionRequest,
  Dependents,
  RetentionRequest,
} from '../contract/compliance/deletions.js';
import type {
  Erasure,
  ErasurePreview,
  ErasureRequest,
  ListErasuresQuery,
  Suppression,
  SuppressionsQuery,
  TenantErasureRequest,
} from '../contract/compliance/erasures.js';
import type { ExportLine, ExportRequest } from '../contract/compliance/export.js';
import type { HoldRequest, HoldsQuery, ListedHold, PlacedHold } from '../contract/compliance/holds.js';
import type { Inventory } from '../contract/compliance/inventory.js';
import type {
  ListedPerson,
  ListPeopleQuery,
  Merge,
  MergeRequest,
  Restriction,
  RestrictionRequest,
  SearchReply,
  SearchRequest,
} from '../contract/compliance/people.js';
import type {
  ListRequestsQuery,
  PrivacyRequest,
  RequestWithReceipt,
  Summary,
  SummaryQuery,
} from '../contract/compliance/requests.js';
import type { Consolidation } from '../contract/consolidation.js';
import type {
  Fact,
  ListFactsQuery,
  Predicate,
  RetractRequest,
  StateFactsReply,
  StateFactsRequest,
} from '../contract/facts.js';
import type { Status } from '../contract/health.js';
import type { CreatedKey, CreateKeyRequest, Key, Me } from '../contract/keys.js';
import type {
  DetectReply,
  DetectRequest,
  MaskReply,
  MaskRequest,
  UnmaskReply,
  UnmaskRequest,
} from '../contract/masking.js';
import type {
  Event,
  ListEventsQuery,
  ListMemoriesQuery,
  Memory,
  RememberReply,
  RememberRequest,
} from '../contract/memories.js';
import type { ChatMessage, WithMessages } from '../contract/messages.js';
import type { Overview } from '../contract/overview.js';
import type { RecallReply, RecallRequest } from '../contract/recall.js';
import type { ListRelaysQuery, Relay, RelayHeader, RelayQuery, RelayRequest } from '../contract/relays.js';
import type { ListedSession, ListSessionsQuery, Session, SessionQuery } from '../contract/sessions.js';
import type {
  ApprovalRequest,
  CheckpointRequest,
  ClaimRequest,
  CreateTaskRequest,
  ListTasksQuery,
  OutcomeRequest,
  ResumeRequest,
  Resumption,
  Task,
} from '../contract/tasks.js';
import type {
  Accepted,
  DecideRequest,
  Dispute,
  Proposal,
  ProposalQuery,
  ProposalReview,
  RejectRequest,
  ResolveRequest,
  ReviewQuery,
  TeamGrant,
} from '../contract/teams.js';
import type { Decision, DecisionRequest, Trace } from '../contract/traces.js';
import type { UnlearnRequest, Unlearnt } from '../contract/unlearning.js';
import { Endpoints, type Given } from './endpoints.js';
import { reportIn, type Report } from './report.js';
import { Transport, type CallOptions, type ClientOptions } from './transport.js';

export type RecallInput = Given<RecallRequest, 'intent' | 'maxTokens' | 'timeZone'>;

/** A call that takes messages in any format. Its usual signature, for OpenAI's, is both tried first and inspected last. */
interface TakesMessages<Request, Reply> {
  (input: WithMessages<Request>, options?: CallOptions): Promise<InFormat<Reply, ChatMessage>>;
  <Format extends object>(
    input: WithMessages<Request, Format>,
    options?: CallOptions,
  ): Promise<InFormat<Reply, Format>>;
  (input?: WithMessages<Request>, options?: CallOptions): Promise<InFormat<Reply, ChatMessage>>;
}
type InFormat<Reply, Format> = 'messages' extends keyof Reply ? WithMessages<Reply, Format> : Reply;

type Nothing = Record<string, never>;
type InTenant = { tenant?: string | undefined };
type WithoutDryRun<Request> = Omit<Request, 'dryRun'>;

/** A base class, so that `api` is set before the field initializers of `Memveil` run. */
class Connected {
  protected readonly api: Endpoints;

  constructor(options: ClientOptions = {}) {
    this.api = new Endpoints(new Transport(options));
  }
}

/** memveil's API, with one method per route. Each method takes the route's fields, and then `CallOptions`. */
export class Memveil extends Connected {
  readonly remember = this.api.call('POST /memories', 'keyed') as TakesMessages<
    RememberRequest,
    RememberReply
  >;
  readonly recall = this.api.call<RecallInput, RecallReply>('POST /recall');
  readonly mask = this.api.call('POST /mask') as TakesMessages<MaskRequest, MaskReply>;
  readonly unmask = this.api.call<UnmaskRequest, UnmaskReply>('POST /unmask');
  readonly detect = this.api.call<DetectRequest, DetectReply>('POST /detect');
  readonly unlearn = this.api.call<UnlearnRequest, Unlearnt>('POST /unlearn');
  readonly consolidate = this.api.call<WhereQuery, Consolidation>('POST /consolidations');
  readonly erase = this.api.call<WithoutDryRun<ErasureRequest>, Erasure>('POST /erasures', 'keyed');
  readonly forget = this.api.call<DeletionRequest, Deletion>('POST /deletions', 'keyed');
  readonly inventory = this.api.call<PersonQuery, Inventory>('GET /inventory');
  readonly me = this.api.call<Nothing, Me>('GET /me');
  readonly status = this.api.call<Nothing, Status>('GET /status');
  readonly overview = this.api.call<Nothing, Overview>('GET /overview');
  readonly export = this.api.download<Omit<ExportRequest, 'format' | 'own' | 'hide'>, ExportLine>('/export');

  readonly memories = {
    list: this.api.list<Given<ListMemoriesQuery, 'order'>, Memory>('/memories'),
    events: this.api.list<Given<ListEventsQuery, 'order'>, Event>('/events'),
    get: this.api.on<ReadQuery, Memory>('GET /memories/{id}'),
    correct: this.api.on<CorrectionRequest, Correction>('PATCH /memories/{id}'),
    delete: this.api.on<DeleteQuery, void>('DELETE /memories/{id}'),
  };

  readonly facts = {
    state: this.api.call<StateFactsRequest, StateFactsReply>('POST /facts', 'keyed'),
    list: this.api.list<ListFactsQuery, Fact>('/facts'),
    retract: this.api.on<RetractRequest, Fact>('POST /facts/{id}/retraction'),
    delete: this.api.on<DeleteQuery, void>('DELETE /facts/{id}'),
    predicates: this.api.list<Nothing, Predicate>('/predicates'),
  };

  readonly sessions = {
    list: this.api.list<ListSessionsQuery, ListedSession>('/sessions'),
    get: this.api.on<SessionQuery, Session>('GET /sessions/{id}'),
    end: this.api.on<UserQuery, Omit<Session, 'messages'>>('POST /sessions/{id}/end'),
  };

  readonly teams = {
    list: this.api.list<Nothing, TeamGrant>('/teams'),
    proposals: this.api.list<ReviewQuery, Proposal>('/proposals'),
    proposal: this.api.on<ProposalQuery, ProposalReview>('GET /proposals/{id}'),
    accept: this.api.on<DecideRequest, Accepted>('POST /proposals/{id}/acceptance', 'never'),
    reject: this.api.on<RejectRequest, void>('POST /proposals/{id}/rejection', 'never'),
    disputes: this.api.list<ReviewQuery, Dispute>('/disputes'),
    resolve: this.api.on<ResolveRequest, Dispute>('POST /facts/{id}/resolution', 'never'),
  };

  readonly tasks = {
    create: this.api.call<CreateTaskRequest, Task>('POST /tasks', 'keyed'),
    list: this.api.list<ListTasksQuery, Task>('/tasks'),
    get: this.api.on<ReadQuery, Task>('GET /tasks/{id}'),
    delete: this.api.on<DeleteQuery, void>('DELETE /tasks/{id}'),
    checkpoint: this.api.on<CheckpointRequest, Task>('POST /tasks/{id}/checkpoints', 'keyed'),
    approve: this.api.on<ApprovalRequest, Task>('POST /tasks/{id}/approval'),
    claim: this.api.on<ClaimRequest, Task>('POST /tasks/{id}/effects', 'never'),
    report: this.api.on<OutcomeRequest, Task>('POST /tasks/{id}/outcomes'),
    resume: this.api.on<Given<ResumeRequest, 'schemaVersion'>, Resumption>('POST /tasks/{id}/resumption'),
  };

  readonly relays = {
    send: this.api.call<Given<RelayRequest, 'ttlSeconds'>, RelayHeader>('POST /relays', 'keyed'),
    list: this.api.list<Given<ListRelaysQuery, 'box'>, RelayHeader>('/relays'),
    get: this.api.on<RelayQuery, Relay>('GET /relays/{id}'),
    acknowledge: this.api.on<PersonQuery, RelayHeader>('POST /relays/{id}/acknowledgement'),
  };

  readonly traces = {
    attach: this.api.on<DecisionRequest, Decision>('POST /traces/{id}/decisions', 'keyed'),
    get: this.api.on<Nothing, Trace>('GET /traces/{id}'),
  };

  readonly people = {
    search: this.api.call<Given<SearchRequest, 'limit'>, SearchReply>('POST /people/search'),
    list: this.api.list<ListPeopleQuery, ListedPerson>('/people'),
    report: async (request: Omit<ExportRequest, 'format'> = {}, options?: CallOptions): Promise<Report> =>
      reportIn(await this.api.file('POST /export', 'html')(request, options)),
    merge: this.api.call<MergeRequest, Merge>('POST /people/merge', 'keyed'),
    restrict: this.api.call<RestrictionRequest, Restriction>('POST /restrictions'),
    liftRestriction: this.api.call<PersonQuery, void>('DELETE /restrictions'),
  };

  readonly requests = {
    list: this.api.list<ListRequestsQuery, PrivacyRequest>('/requests'),
    get: this.api.on<Nothing, RequestWithReceipt>('GET /requests/{id}'),
    summary: this.api.call<Pick<SummaryQuery, 'month'>, Summary>('GET /requests/summary'),
    summaryCsv: async (query: Pick<SummaryQuery, 'month'> = {}, options?: CallOptions): Promise<string> =>
      (await this.api.file('GET /requests/summary', 'csv')(query, options)).text,
  };

  readonly deletions = {
    get: this.api.on<Nothing, Deletion>('GET /deletions/{id}'),
    dependents: this.api.on<ReadQuery, Dependents>('GET /records/{id}/dependents'),
    applyRetention: this.api.call<RetentionRequest, Deletion>('POST /retention', 'keyed'),
  };

  readonly suppressions = {
    list: this.api.list<SuppressionsQuery, Suppression>('/suppressions'),
    lift: this.api.on<Nothing, void>('DELETE /suppressions/{id}'),
  };

  readonly erasures = {
    preview: (request: WithoutDryRun<ErasureRequest> = {}, options?: CallOptions): Promise<ErasurePreview> =>
      this.api.call<ErasureRequest, ErasurePreview>('POST /erasures')({ ...request, dryRun: true }, options),
    list: this.api.list<Given<ListErasuresQuery, 'status'>, Erasure>('/erasures'),
    get: this.api.on<Nothing, Erasure>('GET /erasures/{id}'),
    eraseTenant: this.api.call<TenantErasureRequest, Erasure | ErasurePreview>(
      'POST /erasures/tenant',
      'never',
    ),
    liftSuppression: this.api.call<PersonQuery, void>('DELETE /suppressions'),
  };

  readonly holds = {
    place: this.api.call<HoldRequest, PlacedHold>('POST /holds'),
    list: this.api.list<HoldsQuery, ListedHold>('/holds'),
    lift: this.api.on<InTenant, void>('DELETE /holds/{id}'),
  };

  readonly audit = {
    list: this.api.list<AuditQuery, AuditEntry>('/audit'),
    export: this.api.download<AuditFilter, AuditEntry>('/audit/export'),
    verify: this.api.call<Nothing, ChainState>('GET /audit/verification'),
    checkpoint: this.api.call<Nothing, AuditCheckpoint>('GET /audit/checkpoint'),
  };

  readonly keys = {
    create: this.api.call<CreateKeyRequest, CreatedKey>('POST /keys', 'never'),
    list: this.api.list<InTenant, Key>('/keys'),
    revoke: this.api.on<Nothing, void>('DELETE /keys/{id}'),
  };
}
