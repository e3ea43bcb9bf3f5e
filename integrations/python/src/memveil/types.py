"""The API's replies, and the objects within its requests.

Written by scripts/generate.py from the OpenAPI document. Do not edit.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Literal

from typing_extensions import NotRequired, TypedDict


class MemoryDocument(TypedDict):
    version: str
    checkedAt: str


class MemorySource(TypedDict):
    memoryId: str


class Memory(TypedDict):
    id: str
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"]
    text: str
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    name: str | None
    sessionId: str | None
    sourceId: str | None
    at: str
    createdAt: str
    expiresAt: str | None
    retention: Literal["transient", "episode", "decision"]
    agent: str
    tags: list[str]
    metadata: dict[str, Any]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    # Absent for a memory that recall can return.
    status: NotRequired[Literal["proposed", "superseded"]]
    private: NotRequired[bool]
    title: NotRequired[str]
    # The version of a procedure, or of a note with a title. It counts from 1.
    version: NotRequired[int]
    document: NotRequired[MemoryDocument]
    # For an event, the ids of the memories or facts that led to it.
    causes: NotRequired[list[str]]
    # The memories that a summary or an insight was made from.
    sources: NotRequired[list[MemorySource]]
    # The id of the memory that this near-duplicate was merged into.
    mergedInto: NotRequired[str]


class FactRetraction(TypedDict):
    reason: str
    at: str


class FactSource(TypedDict):
    memoryId: str
    sourceId: str | None


class FactResolution(TypedDict):
    winner: str
    rule: Literal["manual", "newest", "most_confident", "trusted_agent"]
    # The agent that decided, when `rule` is `manual`
    agent: str | None
    reason: str | None
    at: str


class Fact(TypedDict):
    id: str
    subject: str
    predicate: str
    value: str
    status: Literal["current", "scheduled", "superseded", "retracted", "proposed", "disputed"]
    validFrom: str
    validUntil: str | None
    confirmedAt: str
    expiresAt: str | None
    confidence: float
    supersedes: str | None
    authoritative: bool
    retraction: FactRetraction | None
    agent: str
    sources: list[FactSource]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    private: NotRequired[bool]
    # The ids of the facts that contradict this fact
    disputedWith: NotRequired[list[str]]
    # How this fact's last dispute ended
    resolution: NotRequired[FactResolution]


class Skipped(TypedDict):
    # The message's index in `messages`
    message: int
    type: str


class RememberReply(TypedDict):
    memories: list[Memory]
    facts: list[Fact]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]
    # What was left out. `type` is a kind of part that is not stored (media, a document, thinking),
    # `empty` (an empty message), `special_category` (refused by the policy), or `facts` (the message was
    # stored, but the call had reached its limit of facts).
    skipped: list[Skipped]
    # Present while the detection model is unavailable, and only the rules find personal data.
    degraded: NotRequired[list[Literal["tagger"]]]


class KnownValue(TypedDict):
    type: NotRequired[str]
    value: str


class Document(TypedDict):
    version: str
    # The default is now.
    checkedAt: NotRequired[str | date]


class RecallRoute(TypedDict):
    intent: Literal["factual_recall", "historical_context", "none"]
    confidence: float
    searched: list[Literal["graph", "vector", "keyword"]]


class RecallExplainSpan(TypedDict):
    start: int
    end: int
    type: str
    token: str


class IntentOdds(TypedDict):
    intent: Literal["factual_recall", "historical_context", "none"]
    confidence: float


class RecallExplain(TypedDict):
    # The query as an embedder would see it
    maskedQuery: str
    spans: list[RecallExplainSpan]
    odds: list[IntentOdds]
    # Why the route was taken, for people to read. The wording may change.
    reasons: list[str]


class RecallWhyNot(TypedDict):
    id: str
    reason: Literal[
        "recalled",
        "not_found",
        "expired",
        "deleted",
        "restricted",
        "not_current",
        "routed_past",
        "filtered",
        "not_indexed",
        "not_relevant",
        "below_min_score",
        "redundant",
        "ranked_low",
        "over_budget",
    ]
    # The reason and what to try, for people to read. The wording may change.
    detail: str
    # Its place, from 1, among the user's or the team's memories or facts
    rank: NotRequired[int]
    score: NotRequired[float]


class RecalledFact(TypedDict):
    id: str
    subject: str
    predicate: str
    value: str
    status: Literal["current", "scheduled", "superseded", "retracted", "proposed", "disputed"]
    validFrom: str
    validUntil: str | None
    confirmedAt: str
    expiresAt: str | None
    confidence: float
    supersedes: str | None
    authoritative: bool
    retraction: FactRetraction | None
    agent: str
    sources: list[FactSource]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    private: NotRequired[bool]
    # The ids of the facts that contradict this fact
    disputedWith: NotRequired[list[str]]
    # How this fact's last dispute ended
    resolution: NotRequired[FactResolution]
    # Increases whenever the record changes. A decision can cite the revision that it used.
    revision: int


class RecalledMemory(TypedDict):
    id: str
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"]
    text: str
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    name: str | None
    sessionId: str | None
    sourceId: str | None
    at: str
    createdAt: str
    expiresAt: str | None
    retention: Literal["transient", "episode", "decision"]
    agent: str
    tags: list[str]
    metadata: dict[str, Any]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    # Absent for a memory that recall can return.
    status: NotRequired[Literal["proposed", "superseded"]]
    private: NotRequired[bool]
    title: NotRequired[str]
    # The version of a procedure, or of a note with a title. It counts from 1.
    version: NotRequired[int]
    document: NotRequired[MemoryDocument]
    # For an event, the ids of the memories or facts that led to it.
    causes: NotRequired[list[str]]
    # The memories that a summary or an insight was made from.
    sources: NotRequired[list[MemorySource]]
    # The id of the memory that this near-duplicate was merged into.
    mergedInto: NotRequired[str]
    # Increases whenever the record changes. A decision can cite the revision that it used.
    revision: int
    # From 0 to 1
    score: float
    # True if a fact from this memory has since been superseded or retracted.
    outdated: bool
    # Each signal's share. The shares add up to `score`.
    explain: NotRequired[dict[str, float]]


class RecallReply(TypedDict):
    traceId: str
    route: RecallRoute
    explain: NotRequired[RecallExplain]
    whyNot: NotRequired[RecallWhyNot]
    facts: list[RecalledFact]
    memories: list[RecalledMemory]
    session: list[Memory]
    # The rolling summary of a long session
    sessionSummary: NotRequired[str]
    # Ready for a prompt; empty when there is nothing to say.
    context: str
    # The id of each fact and memory in `context`.
    used: list[str]
    # Stores that were down, behind or being rebuilt.
    degraded: list[Literal["graph", "vector", "cache"]]
    # The user's processing is restricted, so their memory was not read.
    restricted: NotRequired[Literal[True]]


class MemoryFilter(TypedDict):
    sessionId: NotRequired[str]
    agent: NotRequired[str]
    kind: NotRequired[Literal["message", "event", "note", "procedure", "summary", "insight"]]
    title: NotRequired[str]
    # A memory must have all of these tags.
    tags: NotRequired[Sequence[str]]
    # Each key must have exactly this value.
    metadata: NotRequired[Mapping[str, object]]
    # Only records whose `at` is this time or later
    after: NotRequired[str | date]
    # Only records whose `at` is before this time
    before: NotRequired[str | date]


class MaskSpan(TypedDict):
    start: int
    end: int
    type: str
    token: str
    # With `messages`: the index of the message
    message: NotRequired[int]
    # With `messages`: the field within the message, such as `content` or `content.0.text`
    path: NotRequired[str]
    # The offsets index the last key of `path`, and not its value.
    inKey: NotRequired[Literal[True]]


class MaskReply(TypedDict):
    text: NotRequired[str]
    messages: NotRequired[list[dict[str, Any]]]
    spans: list[MaskSpan]
    # With `messages`: media parts, which are returned unchanged and unmasked.
    skipped: NotRequired[list[Skipped]]
    # Present while the detection model is unavailable, and only the rules find personal data.
    degraded: NotRequired[list[Literal["tagger"]]]


class UnmaskReply(TypedDict):
    text: str


class DetectResultSpan(TypedDict):
    start: int
    end: int
    type: str


class DetectResult(TypedDict):
    spans: list[DetectResultSpan]


class DetectReply(TypedDict):
    results: list[DetectResult]
    # Present while the detection model is unavailable, and only the rules find personal data.
    degraded: NotRequired[list[Literal["tagger"]]]


class Unlearnt(TypedDict):
    # How many users and teams had the value
    spaces: int
    # How many of their records read differently now
    records: int
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]


class Consolidation(TypedDict):
    # How many near-duplicates were merged into another memory
    merged: int
    # The insights that were created or rebuilt
    insights: list[Memory]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]


class ErasureReceiptStore(TypedDict):
    store: str
    adapter: str
    deleted: int
    # How many entries the store still had after the purge
    remaining: int
    # How the entries were counted, before and after the purge
    check: str


class ErasureReceipt(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    # How many users were erased: 0 for an unknown one.
    users: int
    # False only when there was no user, and so no key.
    keyDestroyed: bool
    keyCheck: str
    stores: list[ErasureReceiptStore]
    # The receipt as a compact EdDSA JWS
    jws: str


class CaseWarning(TypedDict):
    code: Literal["personal_reference", "value_is_user_id", "similar_values"]
    message: str


class ErasureProgressStore(TypedDict):
    store: str
    adapter: str
    # Null while the store is down
    count: int | None


class ErasureProgress(TypedDict):
    keyDestroyed: bool
    stores: list[ErasureProgressStore]


class Erasure(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    id: str
    # A team is erased only as a part of its tenant.
    scope: Literal["user", "team", "tenant"]
    status: Literal["completed", "pending", "held"]
    reference: str | None
    requestedAt: str
    # One month after the request was received
    dueAt: str
    completedAt: str | None
    receipt: ErasureReceipt | None
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]
    # What each store still contains. Present only when a user's open erasure is read by its id.
    progress: NotRequired[ErasureProgress]


class ErasurePreview(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    status: Literal["preview"]
    users: int
    # How many of those users are under a legal hold
    held: int
    stores: list[ErasureProgressStore]
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class CaseReceipt(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    # What was done, in one sentence
    done: str
    # What a deletion by value came across, and did not delete
    left: NotRequired[list[str]]
    counts: dict[str, int]
    # What was checked afterwards
    check: NotRequired[str]
    # For an export or a report: the hash of the file
    sha256: NotRequired[str]
    # The receipt as a compact EdDSA JWS
    jws: str


class Deletion(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    # For `GET /deletions/{id}`. For one user or team, `id`, `reference` and `receipt` are absent from a
    # dry run, and from a completed deletion with no `reference`.
    id: NotRequired[str]
    # With `pending`, the purge waits for a store, or the work across a tenant goes on. With `held`, it
    # waits for a legal hold or a restriction to be lifted.
    status: Literal["completed", "pending", "held", "preview"]
    memories: int
    facts: int
    # How many tasks, relays, decisions and rolling summaries
    others: int
    # The tokens that matched `value`
    tokens: list[str]
    # The ids of the first 500 records
    ids: list[str]
    # Across a tenant: how many users and teams have matching records or values
    spaces: NotRequired[int]
    # In a dry run across a tenant: how many of them are held or restricted, and would delay the receipt
    waiting: NotRequired[int]
    # With `held`: the refs of the first users who are held or restricted
    waitingFor: NotRequired[list[str]]
    # When retention is applied: how many records got an earlier expiry
    shortened: NotRequired[int]
    reference: NotRequired[str | None]
    # Null until the deletion has completed
    receipt: NotRequired[CaseReceipt | None]
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class InventoryValue(TypedDict):
    type: str
    count: int


class InventoryCategory(TypedDict):
    category: Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]
    count: int


class InventoryRecords(TypedDict):
    # Memories, facts and tasks that the caller can list
    readable: int
    # Private to another agent
    private: int
    # In teams that the caller may not read
    otherTeams: int
    # Awaiting a team's review
    proposed: int
    # Relays, decisions and rolling summaries
    work: int
    # Deleted or expired, and kept by a hold or a restriction
    kept: int


class Inventory(TypedDict):
    state: Literal["unknown", "stored", "being_erased"]
    suppressed: bool
    # Present while the user's processing is restricted
    restricted: NotRequired[Literal[True]]
    # The kinds of personal data in the vault
    values: list[InventoryValue]
    # The special categories, each with its number of memories and facts
    categories: list[InventoryCategory]
    # The caller's teams that have records about the user
    teams: list[str]
    # Whether a legal hold stands. Present for a credential with `erase` or `pii:export`, if the user is
    # known.
    held: NotRequired[bool]
    # Every record of the export, counted once. Present for a credential with `erase` or `pii:export`, if
    # the user is known.
    records: NotRequired[InventoryRecords]


class Me(TypedDict):
    tenant: str
    agent: str
    scopes: list[
        Literal[
            "memory:read",
            "memory:write",
            "pii:reveal",
            "pii:export",
            "pii:restore",
            "erase",
            "audit:read",
            "admin",
        ]
    ]
    teams: dict[str, Literal["read", "propose", "write"]]
    layers: list[Literal["messages", "facts", "tasks"]]
    userBound: bool
    root: bool


class StatusJob(TypedDict):
    name: str
    using: str
    state: Literal["up", "behind", "down", "off"]
    # What is wrong, and what to do about it
    fix: str | None
    # When the fault began, or when this server first noticed it
    since: NotRequired[str]


class StatusOutbox(TypedDict):
    # The count covers all tenants, so it is null except for the root key.
    count: int | None
    # When the oldest item began to wait. Null when nothing waits.
    since: str | None
    target: str


class StatusSweeper(TypedDict):
    # The count covers all tenants, so it is null except for the root key.
    count: int | None
    # When the oldest item began to wait. Null when nothing waits.
    since: str | None
    lastRunAt: str | None


class Status(TypedDict):
    # The sweeper, the erasures under way, and the LLM if there is one
    jobs: list[StatusJob]
    outbox: list[StatusOutbox]
    sweeper: StatusSweeper


class OverviewRecord(TypedDict):
    kind: str
    count: int


class OverviewExpiring(TypedDict):
    # A day in UTC
    day: str
    count: int


class OverviewRecall(TypedDict):
    # A day in UTC
    day: str
    routes: dict[str, int]


class Overview(TypedDict):
    users: int
    # The live records of each kind, the most first
    records: list[OverviewRecord]
    # How many records expire on each of 30 days, from today on
    expiring: list[OverviewExpiring]
    # How many recalls took each route on each of 30 days, up to today
    recalls: list[OverviewRecall]


class ExportHeaderHold(TypedDict):
    id: str
    reference: str | None
    placedAt: str


class ExportHeader(TypedDict):
    type: Literal["header"]
    format: Literal["memveil-export"]
    version: Literal[1]
    tenant: str
    # The user id, if the request gave it or it is stored
    userId: str | None
    exportedAt: str
    retentionDays: dict[str, float]
    holds: list[ExportHeaderHold]
    beingErased: bool
    suppressed: bool


class ExportValue(TypedDict):
    type: Literal["value"]
    token: str
    valueType: str
    value: str
    keptUntil: str | None


class ExportMemorySource(TypedDict):
    memoryId: str
    sourceId: str | None
    at: str
    expiresAt: str | None


class ExportMemory(TypedDict):
    id: str
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"]
    text: str
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    name: str | None
    sessionId: str | None
    sourceId: str | None
    at: str
    createdAt: str
    expiresAt: str | None
    retention: Literal["transient", "episode", "decision"]
    agent: str
    tags: list[str]
    metadata: dict[str, Any]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    # Absent for a memory that recall can return.
    status: NotRequired[Literal["proposed", "superseded"]]
    private: bool
    title: NotRequired[str]
    # The version of a procedure, or of a note with a title. It counts from 1.
    version: NotRequired[int]
    document: NotRequired[MemoryDocument]
    # For an event, the ids of the memories or facts that led to it.
    causes: NotRequired[list[str]]
    sources: list[ExportMemorySource]
    # The id of the memory that this near-duplicate was merged into.
    mergedInto: NotRequired[str]
    type: Literal["memory"]
    # Anything but `live` is exported only under a legal hold.
    state: Literal["live", "expired", "deleted"]
    deletedAt: str | None
    # The caller asked for `expiresAt`; otherwise it follows from the retention class.
    explicitExpiry: bool


class ExportFact(TypedDict):
    id: str
    subject: str
    predicate: str
    value: str
    status: Literal["current", "scheduled", "superseded", "retracted", "proposed", "disputed"]
    validFrom: str
    validUntil: str | None
    confirmedAt: str
    expiresAt: str | None
    confidence: float
    supersedes: str | None
    authoritative: bool
    retraction: FactRetraction | None
    agent: str
    sources: list[ExportMemorySource]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    private: bool
    # The ids of the facts that contradict this fact
    disputedWith: NotRequired[list[str]]
    # How this fact's last dispute ended
    resolution: NotRequired[FactResolution]
    type: Literal["fact"]
    # Anything but `live` is exported only under a legal hold.
    state: Literal["live", "expired", "deleted"]
    deletedAt: str | None
    # The caller asked for `expiresAt`; otherwise it follows from the retention class.
    explicitExpiry: bool
    createdAt: str
    assertedAt: str
    # True if the fact was stated directly, and so needs no source to stay.
    standalone: bool
    keepUntil: str | None
    entity: str | None
    topic: str | None


class Approval(TypedDict):
    description: str
    status: Literal["pending", "granted", "denied", "expired"]
    expiresAt: str
    decidedBy: str | None


class Effect(TypedDict):
    key: str
    # The task's current step when the effect was claimed
    step: str | None
    # How many times the effect has been claimed
    attempt: int
    status: Literal["claimed", "confirmed", "failed"]
    result: str | None
    agent: str
    at: str


class ExportTask(TypedDict):
    id: str
    # The version of the task's checkpoint. Effects and approval decisions do not change it.
    version: int
    status: Literal["open", "completed", "failed", "cancelled"]
    owner: str
    goal: str
    sessionId: str | None
    schemaVersion: int
    currentStep: str | None
    completedSteps: list[str]
    state: dict[str, Any]
    approval: Approval | None
    effects: list[Effect]
    createdAt: str
    updatedAt: str
    expiresAt: str | None
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    type: Literal["task"]
    # Anything but `live` is exported only under a legal hold.
    recordState: Literal["live", "expired", "deleted"]


ExportRelay = TypedDict(
    "ExportRelay",
    {
        "id": str,
        "from": str,
        "to": str,
        "sessionId": str,
        "createdAt": str,
        "expiresAt": str | None,
        "acknowledgedAt": str | None,
        "type": Literal["relay"],
        "state": Literal["live", "expired", "deleted"],
        "topic": str | None,
        "note": str | None,
        "ids": list[str],
    },
)


class DecisionRecord(TypedDict):
    id: str
    kind: str | None
    revision: int | None
    # The record's own version, for a procedure, a note or a task
    version: int | None
    # SHA-256 of the sealed record, if the record was still at that revision
    hash: str | None


class DecisionTool(TypedDict):
    name: str
    inputHash: str | None
    outputHash: str | None


class ExportDecision(TypedDict):
    id: str
    agent: str
    at: str
    mode: Literal["advised", "acted"]
    used: list[DecisionRecord]
    tools: list[DecisionTool]
    outputHash: str | None
    type: Literal["decision"]
    # Anything but `live` is exported only under a legal hold.
    state: Literal["live", "expired", "deleted"]
    traceId: str
    team: NotRequired[str]


class ExportDigest(TypedDict):
    type: Literal["digest"]
    # Anything but `live` is exported only under a legal hold.
    state: Literal["live", "expired", "deleted"]
    sessionId: str
    text: str


class ExportAudit(TypedDict):
    seq: int
    at: str
    action: Literal[
        "memory.write",
        "memory.read",
        "memory.correct",
        "memory.delete",
        "fact.write",
        "fact.read",
        "fact.retract",
        "fact.delete",
        "session.read",
        "session.summarise",
        "session.end",
        "proposal.read",
        "proposal.accept",
        "proposal.reject",
        "dispute.open",
        "dispute.resolve",
        "task.write",
        "task.read",
        "task.approve",
        "task.delete",
        "effect.claim",
        "effect.settle",
        "relay.send",
        "relay.read",
        "relay.acknowledge",
        "decision.write",
        "decision.read",
        "consolidation",
        "recall",
        "mask",
        "reveal",
        "value.unlearn",
        "value.relearn",
        "export",
        "person.search",
        "person.list",
        "person.merge",
        "request.list",
        "deletion.preview",
        "deletion.request",
        "deletion",
        "deletion.complete",
        "retention.apply",
        "purge",
        "erasure.request",
        "erasure.complete",
        "suppression.lift",
        "restriction.place",
        "restriction.lift",
        "hold.place",
        "hold.lift",
        "restore",
        "key.create",
        "key.revoke",
    ]
    agent: str
    credential: str
    # The random id of the user's memory
    space: str | None
    ids: list[str]
    traceId: str
    hash: str
    type: Literal["audit"]


class ExportEnd(TypedDict):
    type: Literal["end"]
    # How many lines came before this line
    lines: int


ExportLine = (
    ExportHeader
    | ExportValue
    | ExportMemory
    | ExportFact
    | ExportTask
    | ExportRelay
    | ExportDecision
    | ExportDigest
    | ExportAudit
    | ExportEnd
)


class Event(TypedDict):
    id: str
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"]
    text: str
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    name: str | None
    sessionId: str | None
    sourceId: str | None
    at: str
    createdAt: str
    expiresAt: str | None
    retention: Literal["transient", "episode", "decision"]
    agent: str
    tags: list[str]
    metadata: dict[str, Any]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    # Absent for a memory that recall can return.
    status: NotRequired[Literal["proposed", "superseded"]]
    private: NotRequired[bool]
    title: NotRequired[str]
    # The version of a procedure, or of a note with a title. It counts from 1.
    version: NotRequired[int]
    document: NotRequired[MemoryDocument]
    # For an event, the ids of the memories or facts that led to it.
    causes: NotRequired[list[str]]
    # The memories that a summary or an insight was made from.
    sources: NotRequired[list[MemorySource]]
    # The id of the memory that this near-duplicate was merged into.
    mergedInto: NotRequired[str]
    # The records in `causes` that are still remembered
    causedBy: list[Memory | Fact]


class Correction(TypedDict):
    id: str
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"]
    text: str
    role: Literal["user", "assistant", "system", "developer", "tool", "function"]
    name: str | None
    sessionId: str | None
    sourceId: str | None
    at: str
    createdAt: str
    expiresAt: str | None
    retention: Literal["transient", "episode", "decision"]
    agent: str
    tags: list[str]
    metadata: dict[str, Any]
    # The special categories of personal data, such as health, that were found in this record or its
    # sources
    categories: NotRequired[
        list[Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"]]
    ]
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]
    # Absent for a memory that recall can return.
    status: NotRequired[Literal["proposed", "superseded"]]
    private: NotRequired[bool]
    title: NotRequired[str]
    # The version of a procedure, or of a note with a title. It counts from 1.
    version: NotRequired[int]
    document: NotRequired[MemoryDocument]
    # For an event, the ids of the memories or facts that led to it.
    causes: NotRequired[list[str]]
    # The memories that a summary or an insight was made from.
    sources: NotRequired[list[MemorySource]]
    # The id of the memory that this near-duplicate was merged into.
    mergedInto: NotRequired[str]
    # The facts that the new text states
    facts: list[Fact]
    # Present if a `reference` was given. `GET /requests/{id}` has the receipt.
    requestId: NotRequired[str]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]
    # Present while the detection model is unavailable, and only the rules find personal data.
    degraded: NotRequired[list[Literal["tagger"]]]
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class StateFactsReply(TypedDict):
    facts: list[Fact]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]


class SourceByMemory(TypedDict):
    memoryId: str
    sourceId: NotRequired[str | None]


class SourceBySourceId(TypedDict):
    sourceId: str
    sessionId: NotRequired[str]


class StatedFact(TypedDict):
    # The default is "user". In a team, with no `userId`, the default is "team".
    subject: NotRequired[str]
    predicate: str
    value: str | float | bool
    # When the fact became true. The default is now. A fact with a future time is `scheduled` until then.
    validFrom: NotRequired[str | date]
    ttlSeconds: NotRequired[int]
    sources: NotRequired[Sequence[str | SourceByMemory | SourceBySourceId]]
    confidence: NotRequired[float]
    # Marks a fact from a system of record. Only another authoritative fact can supersede it.
    authoritative: NotRequired[bool]


class Predicate(TypedDict):
    name: str
    singleValued: bool
    description: str


class ListedSession(TypedDict):
    id: str
    status: Literal["open", "ended"]
    endedAt: str | None
    messageCount: int
    firstAt: str
    lastAt: str


class Session(TypedDict):
    id: str
    status: Literal["open", "ended"]
    endedAt: str | None
    # Present once the session is long, or has ended
    summary: str | None
    # The last ten messages, oldest first. `GET /memories?sessionId=` lists them all.
    messages: list[Memory]


class EndedSession(TypedDict):
    id: str
    status: Literal["open", "ended"]
    endedAt: str | None
    # Present once the session is long, or has ended
    summary: str | None


class TeamGrant(TypedDict):
    name: str
    right: Literal["read", "propose", "write"]


class Proposal(TypedDict):
    id: str
    memory: Memory | None
    fact: Fact | None


class ProposalReviewProposed(TypedDict):
    memories: list[Memory]
    facts: list[Fact]


class ProposalReviewUser(TypedDict):
    userId: str | None
    ref: str


class ProposalReview(TypedDict):
    id: str
    # Changes whenever anything that the decision touches does. Only compare it for equality.
    version: int
    # All that accepting it publishes. A procedure is accepted with all its steps.
    proposed: ProposalReviewProposed
    # What the team has now under the same title, or the same subject and predicate
    current: ProposalReviewProposed
    # What accepting it now would do. `confirms`: the team has this fact already. `superseded`: it goes
    # straight into the history. `refused`: a system of record or a retraction stands against it.
    outcome: Literal["current", "confirms", "scheduled", "superseded", "disputed", "refused"]
    # The ids in `current` that would no longer be current
    ends: list[str]
    # The memories that a proposed fact names as its sources
    sources: list[Memory]
    # With `reveal`: the user whom it is about
    user: NotRequired[ProposalReviewUser]


class Accepted(TypedDict):
    memories: list[Memory]
    facts: list[Fact]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]


class Dispute(TypedDict):
    # The facts that contradict each other
    facts: list[Fact]
    # Changes whenever anything that the decision touches does. Only compare it for equality.
    version: int
    # With `reveal`: the user whom it is about
    user: NotRequired[ProposalReviewUser]


class Task(TypedDict):
    id: str
    # The version of the task's checkpoint. Effects and approval decisions do not change it.
    version: int
    status: Literal["open", "completed", "failed", "cancelled"]
    owner: str
    goal: str
    sessionId: str | None
    schemaVersion: int
    currentStep: str | None
    completedSteps: list[str]
    state: dict[str, Any]
    approval: Approval | None
    effects: list[Effect]
    createdAt: str
    updatedAt: str
    expiresAt: str | None
    team: NotRequired[str]
    # Present when a team's record is about a user: `this` for the user in the request, `other` for any
    # other.
    aboutUser: NotRequired[Literal["this", "other"]]


class ApprovalRequest(TypedDict):
    description: str
    ttlSeconds: int


class Obstacle(TypedDict):
    code: Literal[
        "other_owner",
        "schema_mismatch",
        "closed",
        "restored",
        "approval_pending",
        "approval_denied",
        "approval_expired",
        "effect_unconfirmed",
        "effect_done",
    ]
    detail: str
    # The effect's key
    effect: NotRequired[str]


class Resumption(TypedDict):
    task: Task
    # True if nothing blocks the task from continuing.
    safeToResume: bool
    # True if the task is safe to resume and its current step has had no effect, so the step can be run
    # from its start.
    safeToRepeat: bool
    reasons: list[Obstacle]


RelayHeader = TypedDict(
    "RelayHeader",
    {
        "id": str,
        "from": str,
        "to": str,
        "sessionId": str,
        "createdAt": str,
        "expiresAt": str | None,
        "acknowledgedAt": str | None,
    },
)


Relay = TypedDict(
    "Relay",
    {
        "id": str,
        "from": str,
        "to": str,
        "sessionId": str,
        "createdAt": str,
        "expiresAt": str | None,
        "acknowledgedAt": str | None,
        "userId": NotRequired[str | None],
        "topic": str | None,
        "note": str | None,
        "summary": str | None,
        "turns": list[Memory],
        "facts": list[Fact],
        "tasks": list[Task],
        "gone": int,
        "context": str,
    },
)


class Decision(TypedDict):
    id: str
    agent: str
    at: str
    mode: Literal["advised", "acted"]
    used: list[DecisionRecord]
    tools: list[DecisionTool]
    outputHash: str | None


class UsedRevision(TypedDict):
    id: str
    revision: NotRequired[int]


class UsedTool(TypedDict):
    name: str
    inputHash: NotRequired[str]
    outputHash: NotRequired[str]


class AuditEntry(TypedDict):
    seq: int
    at: str
    action: Literal[
        "memory.write",
        "memory.read",
        "memory.correct",
        "memory.delete",
        "fact.write",
        "fact.read",
        "fact.retract",
        "fact.delete",
        "session.read",
        "session.summarise",
        "session.end",
        "proposal.read",
        "proposal.accept",
        "proposal.reject",
        "dispute.open",
        "dispute.resolve",
        "task.write",
        "task.read",
        "task.approve",
        "task.delete",
        "effect.claim",
        "effect.settle",
        "relay.send",
        "relay.read",
        "relay.acknowledge",
        "decision.write",
        "decision.read",
        "consolidation",
        "recall",
        "mask",
        "reveal",
        "value.unlearn",
        "value.relearn",
        "export",
        "person.search",
        "person.list",
        "person.merge",
        "request.list",
        "deletion.preview",
        "deletion.request",
        "deletion",
        "deletion.complete",
        "retention.apply",
        "purge",
        "erasure.request",
        "erasure.complete",
        "suppression.lift",
        "restriction.place",
        "restriction.lift",
        "hold.place",
        "hold.lift",
        "restore",
        "key.create",
        "key.revoke",
    ]
    agent: str
    credential: str
    # The random id of the user's memory
    space: str | None
    ids: list[str]
    traceId: str
    hash: str


class TracedRecord(TypedDict):
    id: str
    kind: str | None
    revision: int | None
    # The record's own version, for a procedure, a note or a task
    version: int | None
    # SHA-256 of the sealed record, if the record was still at that revision
    hash: str | None
    # True if a read in this trace returned the record.
    recalled: bool
    # What has happened to the record since the decision. `unknown` means that no such record existed
    # then.
    since: Literal["unchanged", "changed", "superseded", "retracted", "forgotten", "unknown"]


class TraceDecision(TypedDict):
    id: str
    agent: str
    at: str
    mode: Literal["advised", "acted"]
    used: list[TracedRecord]
    tools: list[DecisionTool]
    outputHash: str | None


class Trace(TypedDict):
    traceId: str
    # The trace's audit entries: each recall with the ids that it returned, and each write.
    steps: list[AuditEntry]
    decisions: list[TraceDecision]


class FoundPerson(TypedDict):
    # Null where the id is not known. `ref` then serves in its place.
    userId: str | None
    ref: str
    # `user_id`: the value is this user's id. `own`: the user gave it as their own. `someone_else`: it
    # belongs to somebody whom the user mentioned.
    relation: Literal["user_id", "own", "someone_else", "unknown"]
    # How many records have the value. For a match by user id, all of the user's records.
    records: int
    # `partial` is a longer or shorter name or address, or a phone number that may be from another
    # country.
    match: Literal["exact", "partial"]
    # The types under which the value is stored, such as EMAIL
    types: list[str]
    state: Literal["stored", "being_erased"]
    held: bool
    restricted: bool
    # The teams that have records about this user
    teams: list[str]


class FoundTeam(TypedDict):
    team: str
    # How many records have the value. For a match by user id, all of the user's records.
    records: int
    # `partial` is a longer or shorter name or address, or a phone number that may be from another
    # country.
    match: Literal["exact", "partial"]
    # The types under which the value is stored, such as EMAIL
    types: list[str]


class SearchReply(TypedDict):
    # Present when the search is incomplete, found nobody, or found several owners.
    notice: NotRequired[str]
    # False while some users or teams are not in the index yet
    complete: bool
    items: list[FoundPerson]
    # The teams whose own memory has the value
    teams: list[FoundTeam]
    nextCursor: str | None


class ListedPerson(TypedDict):
    # Null where the id is not known. `ref` then serves in its place.
    userId: str | None
    ref: str
    memories: int
    facts: int
    # How many tasks, relays, decisions and rolling summaries
    others: int
    # When an agent last wrote, masked or recalled for the user
    lastActiveAt: str | None
    state: Literal["stored", "being_erased"]
    held: bool
    restricted: bool
    suppressed: bool


class Merge(TypedDict):
    # The status of the first user's erasure. In every status, the copies are complete.
    status: Literal["completed", "pending", "held"]
    # Whether the merge made the second user. If you expected to find them, the id was mistyped.
    newUser: NotRequired[bool]
    # Each copied record's old id, with its new id
    ids: dict[str, str]
    # Each of the first user's tokens, with its new token. Absent when the request is repeated.
    tokens: NotRequired[dict[str, str]]
    # The indexes that have not applied this write yet. They catch up by themselves.
    pending: list[Literal["graph", "vector"]]
    erasure: Erasure
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class Restriction(TypedDict):
    # For `GET /requests/{id}`
    id: str
    reference: str | None
    since: str
    receipt: CaseReceipt
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class PrivacyRequest(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    id: str
    kind: Literal[
        "erasure", "merge", "deletion", "retention", "export", "report", "correction", "restriction"
    ]
    status: Literal["completed", "pending", "held"]
    reference: str | None
    # The user whom the request is about. After an erasure, it still finds their audit entries as `space`.
    ref: str | None
    receivedAt: str
    requestedAt: str
    # One month after `receivedAt`
    dueAt: str
    completedAt: str | None
    # The request completed after `dueAt`, or is still open after it.
    overdue: bool


class RequestWithReceipt(TypedDict):
    # Present only when the request matched nobody. It says so, and what to try next.
    notice: NotRequired[str]
    id: str
    kind: Literal[
        "erasure", "merge", "deletion", "retention", "export", "report", "correction", "restriction"
    ]
    status: Literal["completed", "pending", "held"]
    reference: str | None
    # The user whom the request is about. After an erasure, it still finds their audit entries as `space`.
    ref: str | None
    receivedAt: str
    requestedAt: str
    # One month after `receivedAt`
    dueAt: str
    completedAt: str | None
    # The request completed after `dueAt`, or is still open after it.
    overdue: bool
    receipt: ErasureReceipt | CaseReceipt | None


class SummaryMonth(TypedDict):
    month: str
    # How many requests were received in the month. The next five fields are about these.
    requests: int
    kinds: dict[str, int]
    open: int
    # Completed late, or still open past the due date
    overdue: int
    # From receipt to completion
    medianHours: float | None
    longestHours: float | None
    # How many calls showed personal values, apart from exports
    reveals: int
    # How many expired records were purged
    expiries: int


class Summary(TypedDict):
    months: list[SummaryMonth]


class Dependents(TypedDict):
    # The summaries and insights that would go with the record
    memories: list[Memory]
    # The facts that have no other source
    facts: list[Fact]
    # How many further records would go, such as relays
    others: int


class Suppression(TypedDict):
    # A keyed hash of the user's id, which is not kept
    id: str
    # Null for a suppression from an earlier release
    erasureId: str | None
    reference: str | None
    since: str | None


class PlacedHold(TypedDict):
    id: str
    reference: str | None
    placedAt: str
    # Present only when there are any.
    warnings: NotRequired[list[CaseWarning]]


class ListedHold(TypedDict):
    id: str
    reference: str | None
    placedAt: str
    # Null where the id is not known
    userId: NotRequired[str | None]
    # Null while the user has no memory
    ref: NotRequired[str | None]


class ChainState(TypedDict):
    # How many old entries have aged out
    agedOut: int
    # How many of the remaining entries were verified
    verified: int
    # The `seq` of the first entry that cannot be trusted
    brokenAt: int | None
    fault: str | None
    # The hash of the last verified entry
    head: str


class AuditCheckpoint(TypedDict):
    seq: int
    hash: str
    # The signed checkpoint. Store it outside memveil, for `memveil audit verify --checkpoints`.
    jws: str


class CreatedKey(TypedDict):
    id: str
    # The API key. It is shown only this once.
    key: str


class Key(TypedDict):
    id: str
    tenant: str
    agent: str
    scopes: list[
        Literal[
            "memory:read",
            "memory:write",
            "pii:reveal",
            "pii:export",
            "pii:restore",
            "erase",
            "audit:read",
            "admin",
        ]
    ]
    teams: dict[str, Literal["read", "propose", "write"]]
    layers: list[Literal["messages", "facts", "tasks"]]
    userBound: bool
    createdAt: str
    expiresAt: str | None
    # Accurate to a minute
    lastUsedAt: str | None
