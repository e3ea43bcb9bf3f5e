"""The request that each method makes.

Written by scripts/generate.py from the OpenAPI document. Do not edit.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from types import EllipsisType
from typing import Literal

from ._replies import Report, read_json, read_nothing, read_report, read_text
from ._requests import Call, Download, Pages, Request
from .types import (
    Accepted,
    ApprovalRequest,
    AuditCheckpoint,
    AuditEntry,
    ChainState,
    Consolidation,
    Correction,
    CreatedKey,
    Decision,
    Deletion,
    Dependents,
    DetectReply,
    Dispute,
    Document,
    EndedSession,
    Erasure,
    ErasurePreview,
    Event,
    ExportLine,
    Fact,
    Inventory,
    Key,
    KnownValue,
    ListedHold,
    ListedPerson,
    ListedSession,
    MaskReply,
    Me,
    Memory,
    MemoryFilter,
    Merge,
    Overview,
    PlacedHold,
    Predicate,
    PrivacyRequest,
    Proposal,
    ProposalReview,
    RecallReply,
    Relay,
    RelayHeader,
    RememberReply,
    RequestWithReceipt,
    Restriction,
    Resumption,
    SearchReply,
    Session,
    StatedFact,
    StateFactsReply,
    Status,
    Summary,
    Suppression,
    Task,
    TeamGrant,
    Trace,
    Unlearnt,
    UnmaskReply,
    UsedRevision,
    UsedTool,
)


def remember(
    *,
    user_id: str | None = None,
    team: str | None = None,
    private: bool | None = None,
    session_id: str | None = None,
    text: str | None = None,
    messages: Sequence[Mapping[str, object]] | None = None,
    known_values: Sequence[str | KnownValue] | None = None,
    kind: Literal["message", "event", "note", "procedure"] | None = None,
    title: str | None = None,
    document: Document | None = None,
    causes: Sequence[str] | None = None,
    tags: Sequence[str] | None = None,
    metadata: Mapping[str, object] | None = None,
    retention: Literal["transient", "episode", "decision"] | None = None,
    ttl_seconds: int | None = None,
    expires_at: str | date | None = None,
    idempotency_key: str | None = None,
) -> Call[RememberReply]:
    """Remember messages.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Stores the memory in this team. `userId` is then optional, and names the user whom the memory is
        about.
    private: Makes the record readable only by the agent that writes it.
    text: Shorthand for `messages` with one user message.
    known_values: Values from your own records, such as the name in your CRM. From now on they are masked
        wherever they recur.
    kind: The default is `message`, or `note` when `title` or `document` is given.
    title: For a note or a procedure. Writing a different text under the same title creates the next
        version.
    document: The document that a note or a procedure is taken from.
    causes: For an event, the memories or facts that led to it.
    retention: Inferred for each message unless given.
    """
    return Call(
        Request(
            "POST /memories",
            {
                "userId": user_id,
                "team": team,
                "private": private,
                "sessionId": session_id,
                "text": text,
                "messages": messages,
                "knownValues": known_values,
                "kind": kind,
                "title": title,
                "document": document,
                "causes": causes,
                "tags": tags,
                "metadata": metadata,
                "retention": retention,
                "ttlSeconds": ttl_seconds,
                "expiresAt": expires_at,
            },
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def recall(
    *,
    user_id: str | None = None,
    team: str | None = None,
    query: str,
    intent: Literal["auto", "factual_recall", "historical_context"] | None = None,
    top_k: int | None = None,
    max_tokens: int | None = None,
    session_id: str | None = None,
    profile: bool | None = None,
    filter: MemoryFilter | None = None,
    min_score: float | None = None,
    as_of: str | date | None = None,
    now: str | date | None = None,
    time_zone: str | None = None,
    explain: bool | None = None,
    why_not: str | None = None,
    reveal: bool | None = None,
) -> Call[RecallReply]:
    """Recall the facts and memories that are relevant to a query.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Also searches this team's memory. `userId` is then optional.
    top_k: Caps `facts` and `memories` each, at 5 by default. If given, it caps `context` too.
    max_tokens: Caps `context`, in model tokens.
    session_id: Adds this session's last messages as `session`.
    profile: False leaves the standing profile out of `context`.
    filter: Narrows the results. A fact passes if it matches, or if any memory that it came from matches.
    as_of: Answers with the facts that were true at this time.
    now: The time from which phrases such as "last week" are counted. It has no effect on expiry.
    explain: Adds what was masked, why the route was taken, and each signal's share of each score.
    why_not: The id of a memory or fact that you expected. The reply says why it is not in `context`.
    reveal: Restore masked values. Needs `pii:reveal`, and is audited.
    """
    return Call(
        Request(
            "POST /recall",
            {
                "userId": user_id,
                "team": team,
                "query": query,
                "intent": intent,
                "topK": top_k,
                "maxTokens": max_tokens,
                "sessionId": session_id,
                "profile": profile,
                "filter": filter,
                "minScore": min_score,
                "asOf": as_of,
                "now": now,
                "timeZone": time_zone,
                "explain": explain,
                "whyNot": why_not,
                "reveal": reveal,
            },
        ),
        read_json,
    )


def mask(
    *,
    user_id: str | None = None,
    team: str | None = None,
    text: str | None = None,
    messages: Sequence[Mapping[str, object]] | None = None,
    session_id: str | None = None,
    known_values: Sequence[str | KnownValue] | None = None,
) -> Call[MaskReply]:
    """Replace the personal data in a prompt with tokens.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Without `userId`, new values are stored in the team's vault. With `userId`, the team's existing
        tokens are reused and its vault gets no new values.
    session_id: Lets detection read a short answer together with the last question stored in this session.
    known_values: Values from your own records, such as the name in your CRM. From now on they are masked
        wherever they recur.
    """
    return Call(
        Request(
            "POST /mask",
            {
                "userId": user_id,
                "team": team,
                "text": text,
                "messages": messages,
                "sessionId": session_id,
                "knownValues": known_values,
            },
        ),
        read_json,
    )


def unmask(
    *,
    user_id: str | None = None,
    team: str | None = None,
    session_id: str | None = None,
    text: str,
    format: Literal["text", "json"] | None = None,
) -> Call[UnmaskReply]:
    """Replace the tokens in a model's reply with their values.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Also restores this team's tokens.
    session_id: With only the scope `pii:restore`, restores just the values that the agent sent in this
        session during the last day.
    format: `json` escapes each value for a JSON string. The default is `text`.
    """
    return Call(
        Request(
            "POST /unmask",
            {"userId": user_id, "team": team, "sessionId": session_id, "text": text, "format": format},
        ),
        read_json,
    )


def detect(*, texts: Sequence[str]) -> Call[DetectReply]:
    """Find personal data in texts, storing nothing."""
    return Call(Request("POST /detect", {"texts": texts}), read_json)


def unlearn(
    *,
    user_id: str | None = None,
    team: str | None = None,
    everywhere: bool | None = None,
    value: str,
    undo: bool | None = None,
    dry_run: bool | None = None,
) -> Call[Unlearnt]:
    """Stop masking a value that is not personal.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    everywhere: For every user and team of the tenant, now and later. Needs the scope `admin`.
    value: The value as it was written. For one user or team, its token also works.
    undo: Masks the value again.
    dry_run: Only counts what would change.
    """
    return Call(
        Request(
            "POST /unlearn",
            {
                "userId": user_id,
                "team": team,
                "everywhere": everywhere,
                "value": value,
                "undo": undo,
                "dryRun": dry_run,
            },
        ),
        read_json,
    )


def consolidate(*, user_id: str | None = None, team: str | None = None) -> Call[Consolidation]:
    """Merge near-duplicates, and distil recurring episodes into insights.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Call(Request("POST /consolidations", {"userId": user_id, "team": team}), read_json)


def erase(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
    suppress: bool | None = None,
    idempotency_key: str | None = None,
) -> Call[Erasure]:
    """Erase a user.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    suppress: Refuses later writes for this user, until the suppression is lifted.
    """
    return Call(
        Request(
            "POST /erasures",
            {
                "userId": user_id,
                "ref": ref,
                "reference": reference,
                "receivedAt": received_at,
                "suppress": suppress,
            },
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def forget(
    *,
    user_id: str | None = None,
    team: str | None = None,
    ref: str | None = None,
    session_id: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
    agent: str | None = None,
    tag: str | None = None,
    category: Literal["health", "religion", "politics", "sexuality", "ethnicity", "union"] | None = None,
    value: str | None = None,
    everywhere: bool | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
    dry_run: bool | None = None,
    idempotency_key: str | None = None,
) -> Call[Deletion]:
    """Forget a session, a time range, an agent's writes, a tag or a value.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    after: Only records whose `at` is this time or later
    before: Only records whose `at` is before this time
    category: A special category of personal data
    value: A value in the user's vault, in any spelling, or its token
    everywhere: Deletes for every user and team of the tenant, either by `value` or by `after` and
        `before`.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    dry_run: Only shows what would be removed.
    """
    return Call(
        Request(
            "POST /deletions",
            {
                "userId": user_id,
                "team": team,
                "ref": ref,
                "sessionId": session_id,
                "after": after,
                "before": before,
                "agent": agent,
                "tag": tag,
                "category": category,
                "value": value,
                "everywhere": everywhere,
                "reference": reference,
                "receivedAt": received_at,
                "dryRun": dry_run,
            },
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def inventory(*, user_id: str | None = None, ref: str | None = None) -> Call[Inventory]:
    """Check whether a user is known, and which kinds of personal data are stored.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(Request("GET /inventory", {"userId": user_id, "ref": ref}), read_json)


def me() -> Call[Me]:
    """Read the credential's tenant, agent and rights."""
    return Call(Request("GET /me", {}), read_json)


def status() -> Call[Status]:
    """Read the state and the backlogs of the background jobs."""
    return Call(Request("GET /status", {}), read_json)


def overview() -> Call[Overview]:
    """Count what the tenant stores, what expires soon, and its recalls by route."""
    return Call(Request("GET /overview", {}), read_json)


def export(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
) -> Download[ExportLine]:
    """Export everything stored about a user, or write a report for them.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    """
    return Download(
        Request(
            "GET /export", {"userId": user_id, "ref": ref, "reference": reference, "receivedAt": received_at}
        )
    )


def memories_list(
    *,
    user_id: str | None = None,
    team: str | None = None,
    reveal: bool | None = None,
    session_id: str | None = None,
    agent: str | None = None,
    kind: Literal["message", "event", "note", "procedure", "summary", "insight"] | None = None,
    title: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
    tag: str | None = None,
    history: bool | None = None,
    order: Literal["oldest", "newest"] | None = None,
    limit: int | None = None,
) -> Pages[Memory]:
    """List a user's or a team's memories.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    after: Only records whose `at` is this time or later
    before: Only records whose `at` is before this time
    history: Also lists earlier versions, and near-duplicates that were merged.
    order: Which memories come first, by the time of writing
    """
    return Pages(
        Request(
            "GET /memories",
            {
                "userId": user_id,
                "team": team,
                "reveal": reveal,
                "sessionId": session_id,
                "agent": agent,
                "kind": kind,
                "title": title,
                "after": after,
                "before": before,
                "tag": tag,
                "history": history,
                "order": order,
                "limit": limit,
            },
        )
    )


def memories_events(
    *,
    user_id: str | None = None,
    team: str | None = None,
    reveal: bool | None = None,
    session_id: str | None = None,
    agent: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
    tag: str | None = None,
    order: Literal["oldest", "newest"] | None = None,
    limit: int | None = None,
) -> Pages[Event]:
    """List events in order of time, with their causes.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    after: Only records whose `at` is this time or later
    before: Only records whose `at` is before this time
    order: Which events come first, by `at`
    """
    return Pages(
        Request(
            "GET /events",
            {
                "userId": user_id,
                "team": team,
                "reveal": reveal,
                "sessionId": session_id,
                "agent": agent,
                "after": after,
                "before": before,
                "tag": tag,
                "order": order,
                "limit": limit,
            },
        )
    )


def memories_get(
    id: str, /, *, user_id: str | None = None, team: str | None = None, reveal: bool | None = None
) -> Call[Memory]:
    """Read one memory.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Call(
        Request("GET /memories/{id}", {"userId": user_id, "team": team, "reveal": reveal}, id=id), read_json
    )


def memories_correct(
    id: str,
    /,
    *,
    user_id: str | None = None,
    team: str | None = None,
    ref: str | None = None,
    text: str,
    known_values: Sequence[str | KnownValue] | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
) -> Call[Correction]:
    """Correct a memory's text, and forget the old text.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    text: The whole new text
    known_values: Values from your own records, such as the name in your CRM. From now on they are masked
        wherever they recur.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    """
    return Call(
        Request(
            "PATCH /memories/{id}",
            {
                "userId": user_id,
                "team": team,
                "ref": ref,
                "text": text,
                "knownValues": known_values,
                "reference": reference,
                "receivedAt": received_at,
            },
            id=id,
        ),
        read_json,
    )


def memories_delete(
    id: str, /, *, user_id: str | None = None, team: str | None = None, ref: str | None = None
) -> Call[None]:
    """Forget one memory, and the records derived from it.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(
        Request("DELETE /memories/{id}", {"userId": user_id, "team": team, "ref": ref}, id=id), read_nothing
    )


def facts_state(
    *,
    user_id: str | None = None,
    team: str | None = None,
    private: bool | None = None,
    facts: Sequence[StatedFact],
    idempotency_key: str | None = None,
) -> Call[StateFactsReply]:
    """State facts.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    private: Makes the record readable only by the agent that writes it.
    """
    return Call(
        Request(
            "POST /facts",
            {"userId": user_id, "team": team, "private": private, "facts": facts},
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def facts_list(
    *,
    user_id: str | None = None,
    team: str | None = None,
    history: bool | None = None,
    as_of: str | date | None = None,
    reveal: bool | None = None,
    limit: int | None = None,
) -> Pages[Fact]:
    """List a user's or a team's facts.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    history: Also lists superseded, scheduled and retracted facts.
    as_of: Lists the facts that were true at this time.
    """
    return Pages(
        Request(
            "GET /facts",
            {
                "userId": user_id,
                "team": team,
                "history": history,
                "asOf": as_of,
                "reveal": reveal,
                "limit": limit,
            },
        )
    )


def facts_retract(
    id: str, /, *, user_id: str | None = None, team: str | None = None, reason: str
) -> Call[Fact]:
    """Retract a fact that was never true.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Call(
        Request("POST /facts/{id}/retraction", {"userId": user_id, "team": team, "reason": reason}, id=id),
        read_json,
    )


def facts_delete(
    id: str, /, *, user_id: str | None = None, team: str | None = None, ref: str | None = None
) -> Call[None]:
    """Forget one fact.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(
        Request("DELETE /facts/{id}", {"userId": user_id, "team": team, "ref": ref}, id=id), read_nothing
    )


def facts_predicates() -> Pages[Predicate]:
    """List the known predicates."""
    return Pages(Request("GET /predicates", {}))


def sessions_list(*, user_id: str | None = None, limit: int | None = None) -> Pages[ListedSession]:
    """List a user's sessions.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    """
    return Pages(Request("GET /sessions", {"userId": user_id, "limit": limit}))


def sessions_get(id: str, /, *, user_id: str | None = None, reveal: bool | None = None) -> Call[Session]:
    """Read a session's last messages and its summary.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    """
    return Call(Request("GET /sessions/{id}", {"userId": user_id, "reveal": reveal}, id=id), read_json)


def sessions_end(id: str, /, *, user_id: str | None = None) -> Call[EndedSession]:
    """End a session.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    """
    return Call(Request("POST /sessions/{id}/end", {"userId": user_id}, id=id), read_json)


def teams_list() -> Pages[TeamGrant]:
    """List the teams that the credential can access."""
    return Pages(Request("GET /teams", {}))


def teams_proposals(*, team: str, reveal: bool | None = None, limit: int | None = None) -> Pages[Proposal]:
    """List a team's proposals that await review."""
    return Pages(Request("GET /proposals", {"team": team, "reveal": reveal, "limit": limit}))


def teams_proposal(id: str, /, *, team: str, reveal: bool | None = None) -> Call[ProposalReview]:
    """Read all that accepting a proposal would publish or replace."""
    return Call(Request("GET /proposals/{id}", {"team": team, "reveal": reveal}, id=id), read_json)


def teams_accept(id: str, /, *, team: str, version: int | None = None) -> Call[Accepted]:
    """Accept a proposal.

    version: The `version` that you read. If it has changed, nothing is decided and the reply is a 409.
    """
    return Call(
        Request("POST /proposals/{id}/acceptance", {"team": team, "version": version}, id=id, repeat="never"),
        read_json,
    )


def teams_reject(id: str, /, *, team: str, all_steps: bool | None = None) -> Call[None]:
    """Reject a proposal, which deletes it.

    all_steps: Also rejects a procedure's other steps, in the same commit.
    """
    return Call(
        Request(
            "POST /proposals/{id}/rejection", {"team": team, "allSteps": all_steps}, id=id, repeat="never"
        ),
        read_nothing,
    )


def teams_disputes(*, team: str, reveal: bool | None = None, limit: int | None = None) -> Pages[Dispute]:
    """List a team's facts that contradict each other."""
    return Pages(Request("GET /disputes", {"team": team, "reveal": reveal, "limit": limit}))


def teams_resolve(
    id: str, /, *, team: str, version: int | None = None, reason: str | None = None
) -> Call[Dispute]:
    """End a dispute in favour of this fact.

    version: The `version` that you read. If it has changed, nothing is decided and the reply is a 409.
    """
    return Call(
        Request(
            "POST /facts/{id}/resolution",
            {"team": team, "version": version, "reason": reason},
            id=id,
            repeat="never",
        ),
        read_json,
    )


def tasks_create(
    *,
    user_id: str | None = None,
    team: str | None = None,
    session_id: str | None = None,
    goal: str,
    owner: str | None = None,
    schema_version: int | None = None,
    current_step: str | EllipsisType | None = ...,
    completed_steps: Sequence[str] | None = None,
    state: Mapping[str, object] | None = None,
    approval: ApprovalRequest | EllipsisType | None = ...,
    idempotency_key: str | None = None,
) -> Call[Task]:
    """Create a task.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    owner: The agent that may change the task. The first owner is the caller by default.
    schema_version: Your own version number for the shape of `state`. It starts at 1 by default.
    approval: Requests an approval. Null clears the request.
    """
    return Call(
        Request(
            "POST /tasks",
            {
                "userId": user_id,
                "team": team,
                "sessionId": session_id,
                "goal": goal,
                "owner": owner,
                "schemaVersion": schema_version,
                "currentStep": current_step,
                "completedSteps": completed_steps,
                "state": state,
                "approval": approval,
            },
            nullable=["currentStep", "approval"],
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def tasks_list(
    *,
    user_id: str | None = None,
    team: str | None = None,
    reveal: bool | None = None,
    status: Literal["open", "completed", "failed", "cancelled"] | None = None,
    owner: str | None = None,
    session_id: str | None = None,
    limit: int | None = None,
) -> Pages[Task]:
    """List a user's or a team's tasks.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Pages(
        Request(
            "GET /tasks",
            {
                "userId": user_id,
                "team": team,
                "reveal": reveal,
                "status": status,
                "owner": owner,
                "sessionId": session_id,
                "limit": limit,
            },
        )
    )


def tasks_get(
    id: str, /, *, user_id: str | None = None, team: str | None = None, reveal: bool | None = None
) -> Call[Task]:
    """Read a task.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Call(
        Request("GET /tasks/{id}", {"userId": user_id, "team": team, "reveal": reveal}, id=id), read_json
    )


def tasks_delete(
    id: str, /, *, user_id: str | None = None, team: str | None = None, ref: str | None = None
) -> Call[None]:
    """Forget a task.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(
        Request("DELETE /tasks/{id}", {"userId": user_id, "team": team, "ref": ref}, id=id), read_nothing
    )


def tasks_checkpoint(
    id: str,
    /,
    *,
    user_id: str | None = None,
    team: str | None = None,
    version: int,
    goal: str | None = None,
    status: Literal["open", "completed", "failed", "cancelled"] | None = None,
    owner: str | None = None,
    schema_version: int | None = None,
    current_step: str | EllipsisType | None = ...,
    completed_steps: Sequence[str] | None = None,
    state: Mapping[str, object] | None = None,
    approval: ApprovalRequest | EllipsisType | None = ...,
    reconciled: bool | None = None,
    idempotency_key: str | None = None,
) -> Call[Task]:
    """Write a checkpoint, by compare-and-swap.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    version: The version that you last read or wrote
    owner: The agent that may change the task. The first owner is the caller by default.
    schema_version: Your own version number for the shape of `state`. It starts at 1 by default.
    approval: Requests an approval. Null clears the request.
    reconciled: After a restore, confirms that you have checked the task's effects against the outside
        systems.
    """
    return Call(
        Request(
            "POST /tasks/{id}/checkpoints",
            {
                "userId": user_id,
                "team": team,
                "version": version,
                "goal": goal,
                "status": status,
                "owner": owner,
                "schemaVersion": schema_version,
                "currentStep": current_step,
                "completedSteps": completed_steps,
                "state": state,
                "approval": approval,
                "reconciled": reconciled,
            },
            id=id,
            nullable=["currentStep", "approval"],
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def tasks_approve(
    id: str, /, *, user_id: str | None = None, team: str | None = None, version: int, granted: bool
) -> Call[Task]:
    """Grant or deny a task's request for approval.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    version: The task's version when you read the request for approval
    """
    return Call(
        Request(
            "POST /tasks/{id}/approval",
            {"userId": user_id, "team": team, "version": version, "granted": granted},
            id=id,
        ),
        read_json,
    )


def tasks_claim(id: str, /, *, user_id: str | None = None, team: str | None = None, key: str) -> Call[Task]:
    """Claim a side effect, such as a payment, before carrying it out.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    key: The idempotency key that you give the outside system. It is not masked.
    """
    return Call(
        Request(
            "POST /tasks/{id}/effects", {"userId": user_id, "team": team, "key": key}, id=id, repeat="never"
        ),
        read_json,
    )


def tasks_report(
    id: str,
    /,
    *,
    user_id: str | None = None,
    team: str | None = None,
    key: str,
    status: Literal["confirmed", "failed"],
    attempt: int | None = None,
    result: str | None = None,
) -> Call[Task]:
    """Report the outcome of a side effect.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    key: The idempotency key that you give the outside system. It is not masked.
    status: `failed` means that the effect certainly did not happen, and lets it be claimed again.
    attempt: The `attempt` of the claim that you report on. The default is 1. It keeps a late `failed`
        from undoing a later claim.
    """
    return Call(
        Request(
            "POST /tasks/{id}/outcomes",
            {
                "userId": user_id,
                "team": team,
                "key": key,
                "status": status,
                "attempt": attempt,
                "result": result,
            },
            id=id,
        ),
        read_json,
    )


def tasks_resume(
    id: str,
    /,
    *,
    user_id: str | None = None,
    team: str | None = None,
    schema_version: int | None = None,
    reveal: bool | None = None,
) -> Call[Resumption]:
    """Check whether a task is safe to resume.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    schema_version: The version of the shape of `state` that your code understands
    reveal: Restore masked values. Needs `pii:reveal`, and is audited.
    """
    return Call(
        Request(
            "POST /tasks/{id}/resumption",
            {"userId": user_id, "team": team, "schemaVersion": schema_version, "reveal": reveal},
            id=id,
        ),
        read_json,
    )


def relays_send(
    *,
    user_id: str | None = None,
    to: str,
    session_id: str,
    topic: str | None = None,
    note: str | None = None,
    tasks: Sequence[str] | None = None,
    ttl_seconds: int | None = None,
    idempotency_key: str | None = None,
) -> Call[RelayHeader]:
    """Hand a session over to another agent.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    to: The only agent that can read the relay
    topic: Selects the turns and facts that are relevant to this topic.
    tasks: The default is the session's open tasks.
    """
    return Call(
        Request(
            "POST /relays",
            {
                "userId": user_id,
                "to": to,
                "sessionId": session_id,
                "topic": topic,
                "note": note,
                "tasks": tasks,
                "ttlSeconds": ttl_seconds,
            },
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def relays_list(
    *,
    user_id: str | None = None,
    box: Literal["waiting", "received", "sent"] | None = None,
    limit: int | None = None,
) -> Pages[RelayHeader]:
    """List the caller's relays about a user.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    box: `waiting` lists the relays that were received and not yet acknowledged.
    """
    return Pages(Request("GET /relays", {"userId": user_id, "box": box, "limit": limit}))


def relays_get(
    id: str, /, *, user_id: str | None = None, reveal: bool | None = None, ref: str | None = None
) -> Call[Relay]:
    """Read a relay that was sent to the caller.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(
        Request("GET /relays/{id}", {"userId": user_id, "reveal": reveal, "ref": ref}, id=id), read_json
    )


def relays_acknowledge(
    id: str, /, *, user_id: str | None = None, ref: str | None = None
) -> Call[RelayHeader]:
    """Acknowledge a relay.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(
        Request("POST /relays/{id}/acknowledgement", {"userId": user_id, "ref": ref}, id=id), read_json
    )


def traces_attach(
    id: str,
    /,
    *,
    user_id: str | None = None,
    team: str | None = None,
    mode: Literal["advised", "acted"],
    used: Sequence[str | UsedRevision] | None = None,
    tools: Sequence[UsedTool] | None = None,
    output_hash: str | None = None,
    idempotency_key: str | None = None,
) -> Call[Decision]:
    """Record what an agent did with a recall.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    used: The memories, facts and tasks that the agent relied on. `revision` defaults to the current one.
    output_hash: A hash of what the agent then said or did
    """
    return Call(
        Request(
            "POST /traces/{id}/decisions",
            {
                "userId": user_id,
                "team": team,
                "mode": mode,
                "used": used,
                "tools": tools,
                "outputHash": output_hash,
            },
            id=id,
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def traces_get(id: str, /) -> Call[Trace]:
    """Find out why an agent said or did something."""
    return Call(Request("GET /traces/{id}", {}, id=id), read_json)


def people_search(*, value: str, limit: int | None = None, cursor: str | None = None) -> Call[SearchReply]:
    """Find a person by an e-mail address, a phone number, a name, any other value or a user id.

    value: An e-mail address, a phone number, a name, any other vault value, or a user id
    """
    return Call(Request("POST /people/search", {"value": value, "limit": limit, "cursor": cursor}), read_json)


def people_list(
    *, only: Literal["held", "restricted"] | None = None, limit: int | None = None
) -> Pages[ListedPerson]:
    """List the tenant's users."""
    return Pages(Request("GET /people", {"only": only, "limit": limit}))


def people_report(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
    own: Sequence[str] | None = None,
    hide: Sequence[str] | None = None,
) -> Call[Report]:
    """Write a report that can be sent to the person.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    own: The identifiers that the person's request named as their own. The report shows them.
    hide: Identifiers that the report must hide, even if they seem to be the person's own.
    """
    return Call(
        Request(
            "POST /export",
            {
                "format": "html",
                "userId": user_id,
                "ref": ref,
                "reference": reference,
                "receivedAt": received_at,
                "own": own,
                "hide": hide,
            },
            repeat="never",
        ),
        read_report,
    )


def people_merge(
    *,
    from_: str,
    into: str,
    reference: str | None = None,
    received_at: str | date | None = None,
    idempotency_key: str | None = None,
) -> Call[Merge]:
    """Copy a guest's memory into a user's, and erase the guest.

    from_: The id or the ref of the user who is copied and then erased
    into: The id or the ref of the user who gets the copies. This user may be new.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    """
    return Call(
        Request(
            "POST /people/merge",
            {"from": from_, "into": into, "reference": reference, "receivedAt": received_at},
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def people_restrict(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
) -> Call[Restriction]:
    """Restrict a user's processing: keep their memory, but neither recall it nor add to it.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    """
    return Call(
        Request(
            "POST /restrictions",
            {"userId": user_id, "ref": ref, "reference": reference, "receivedAt": received_at},
        ),
        read_json,
    )


def people_lift_restriction(*, user_id: str | None = None, ref: str | None = None) -> Call[None]:
    """Lift a user's restriction.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(Request("DELETE /restrictions", {"userId": user_id, "ref": ref}), read_nothing)


def requests_list(
    *,
    reference: str | None = None,
    kind: Literal[
        "erasure", "merge", "deletion", "retention", "export", "report", "correction", "restriction"
    ]
    | None = None,
    status: Literal["open", "overdue", "completed"] | None = None,
    limit: int | None = None,
) -> Pages[PrivacyRequest]:
    """List the tenant's privacy requests, or find them by reference.

    reference: Letter case and surrounding spaces do not matter.
    status: `overdue` is open and past its due date.
    """
    return Pages(
        Request("GET /requests", {"reference": reference, "kind": kind, "status": status, "limit": limit})
    )


def requests_get(id: str, /) -> Call[RequestWithReceipt]:
    """Read a privacy request and its receipt."""
    return Call(Request("GET /requests/{id}", {}, id=id), read_json)


def requests_summary(*, month: str | None = None) -> Call[Summary]:
    """Summarise requests, reveals and expiries by month.

    month: A calendar month in UTC. The default is each of the last twelve.
    """
    return Call(Request("GET /requests/summary", {"month": month}), read_json)


def requests_summary_csv(*, month: str | None = None) -> Call[str]:
    """Summarise requests, reveals and expiries by month.

    month: A calendar month in UTC. The default is each of the last twelve.
    """
    return Call(Request("GET /requests/summary", {"format": "csv", "month": month}), read_text)


def deletions_get(id: str, /) -> Call[Deletion]:
    """Read a deletion and its receipt."""
    return Call(Request("GET /deletions/{id}", {}, id=id), read_json)


def deletions_dependents(
    id: str, /, *, user_id: str | None = None, team: str | None = None, reveal: bool | None = None
) -> Call[Dependents]:
    """List what deleting a memory or a fact would take with it.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    team: Uses this team's memory instead of the user's. `userId` is then optional.
    """
    return Call(
        Request("GET /records/{id}/dependents", {"userId": user_id, "team": team, "reveal": reveal}, id=id),
        read_json,
    )


def deletions_apply_retention(
    *,
    reference: str | None = None,
    received_at: str | date | None = None,
    dry_run: bool | None = None,
    idempotency_key: str | None = None,
) -> Call[Deletion]:
    """Apply the tenant's shortened retention periods to its stored records.

    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    dry_run: Only shows what would be removed.
    """
    return Call(
        Request(
            "POST /retention",
            {"reference": reference, "receivedAt": received_at, "dryRun": dry_run},
            repeat="keyed",
            idempotency_key=idempotency_key,
        ),
        read_json,
    )


def suppressions_list(*, limit: int | None = None) -> Pages[Suppression]:
    """List the erased users for whom writes are refused."""
    return Pages(Request("GET /suppressions", {"limit": limit}))


def suppressions_lift(id: str, /) -> Call[None]:
    """Lift a suppression by its id in the list."""
    return Call(Request("DELETE /suppressions/{id}", {}, id=id), read_nothing)


def erasures_preview(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    reference: str | None = None,
    received_at: str | date | None = None,
    suppress: bool | None = None,
) -> Call[ErasurePreview]:
    """Count what an erasure would remove, and remove nothing.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    suppress: Refuses later writes for this user, until the suppression is lifted.
    """
    return Call(
        Request(
            "POST /erasures",
            {
                "dryRun": True,
                "userId": user_id,
                "ref": ref,
                "reference": reference,
                "receivedAt": received_at,
                "suppress": suppress,
            },
        ),
        read_json,
    )


def erasures_list(
    *, status: Literal["open", "completed"] | None = None, limit: int | None = None
) -> Pages[Erasure]:
    """List the tenant's erasures.

    status: Open erasures are listed oldest first, and completed erasures newest first.
    """
    return Pages(Request("GET /erasures", {"status": status, "limit": limit}))


def erasures_get(id: str, /) -> Call[Erasure]:
    """Read an erasure and its receipt."""
    return Call(Request("GET /erasures/{id}", {}, id=id), read_json)


def erasures_erase_tenant(
    *,
    tenant: str,
    reference: str | None = None,
    received_at: str | date | None = None,
    dry_run: bool | None = None,
) -> Call[Erasure | ErasurePreview]:
    """Erase a whole tenant (root key only).

    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    received_at: When the person's request reached you. It is due one month later. The default is now.
    dry_run: Only shows what would be removed.
    """
    return Call(
        Request(
            "POST /erasures/tenant",
            {"tenant": tenant, "reference": reference, "receivedAt": received_at, "dryRun": dry_run},
            repeat="never",
        ),
        read_json,
    )


def erasures_lift_suppression(*, user_id: str | None = None, ref: str | None = None) -> Call[None]:
    """Allow writes for a suppressed user again.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    """
    return Call(Request("DELETE /suppressions", {"userId": user_id, "ref": ref}), read_nothing)


def holds_place(
    *, user_id: str | None = None, ref: str | None = None, reference: str | None = None
) -> Call[PlacedHold]:
    """Place a legal hold on a user.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    reference: Your own case number. It outlives the erasure and is signed into the receipt, so put
        nothing personal in it.
    """
    return Call(Request("POST /holds", {"userId": user_id, "ref": ref, "reference": reference}), read_json)


def holds_list(
    *,
    tenant: str | None = None,
    user_id: str | None = None,
    ref: str | None = None,
    with_users: bool | None = None,
) -> Pages[ListedHold]:
    """List the legal holds of the tenant, or of one user.

    tenant: Lets the root key name a tenant. A tenant that is being erased has no API keys of its own
        left.
    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    with_users: Adds each hold's `userId` and `ref`.
    """
    return Pages(
        Request("GET /holds", {"tenant": tenant, "userId": user_id, "ref": ref, "withUsers": with_users})
    )


def holds_lift(id: str, /, *, tenant: str | None = None) -> Call[None]:
    """Lift a legal hold, and purge the records that it kept.

    tenant: Lets the root key name a tenant. A tenant that is being erased has no API keys of its own
        left.
    """
    return Call(Request("DELETE /holds/{id}", {"tenant": tenant}, id=id), read_nothing)


def audit_list(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    space: str | None = None,
    agent: str | None = None,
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
    | None = None,
    actions: str | None = None,
    trace_id: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
    order: Literal["oldest", "newest"] | None = None,
    limit: int | None = None,
) -> Pages[AuditEntry]:
    """Read the audit trail.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    space: Finds the entries of a user who has been erased.
    actions: Entries with any of these actions. `reveal,export` finds who saw personal values.
    order: Which entries come first. The default is `oldest`.
    """
    return Pages(
        Request(
            "GET /audit",
            {
                "userId": user_id,
                "ref": ref,
                "space": space,
                "agent": agent,
                "action": action,
                "actions": actions,
                "traceId": trace_id,
                "after": after,
                "before": before,
                "order": order,
                "limit": limit,
            },
        )
    )


def audit_export(
    *,
    user_id: str | None = None,
    ref: str | None = None,
    space: str | None = None,
    agent: str | None = None,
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
    | None = None,
    actions: str | None = None,
    trace_id: str | None = None,
    after: str | date | None = None,
    before: str | date | None = None,
) -> Download[AuditEntry]:
    """Download the audit trail.

    user_id: Opaque and case-sensitive. May be left out with a user-bound credential.
    ref: Names the user in place of `userId`, also where the user's id is not known.
    space: Finds the entries of a user who has been erased.
    actions: Entries with any of these actions. `reveal,export` finds who saw personal values.
    """
    return Download(
        Request(
            "GET /audit/export",
            {
                "userId": user_id,
                "ref": ref,
                "space": space,
                "agent": agent,
                "action": action,
                "actions": actions,
                "traceId": trace_id,
                "after": after,
                "before": before,
            },
        )
    )


def audit_verify() -> Call[ChainState]:
    """Verify the hash chain of the tenant's audit trail."""
    return Call(Request("GET /audit/verification", {}), read_json)


def audit_checkpoint() -> Call[AuditCheckpoint]:
    """Sign the latest entry of the tenant's audit trail."""
    return Call(Request("GET /audit/checkpoint", {}), read_json)


def keys_create(
    *,
    agent: str,
    scopes: Sequence[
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
    ],
    user_id: str | None = None,
    tenant: str | None = None,
    teams: dict[str, Literal["read", "propose", "write"]] | None = None,
    layers: Sequence[Literal["messages", "facts", "tasks"]] | None = None,
    expires_at: str | date | None = None,
) -> Call[CreatedKey]:
    """Create an API key.

    user_id: Binds the key to one user.
    tenant: Only the root key may name another tenant than its own.
    teams: The key's right in each team. The key has no access to other teams.
    layers: The kinds of record that the key may write with `memory:write`. The default is all.
    expires_at: When the key expires. The default is never.
    """
    return Call(
        Request(
            "POST /keys",
            {
                "agent": agent,
                "scopes": scopes,
                "userId": user_id,
                "tenant": tenant,
                "teams": teams,
                "layers": layers,
                "expiresAt": expires_at,
            },
            repeat="never",
        ),
        read_json,
    )


def keys_list(*, tenant: str | None = None) -> Pages[Key]:
    """List a tenant's API keys."""
    return Pages(Request("GET /keys", {"tenant": tenant}))


def keys_revoke(id: str, /) -> Call[None]:
    """Revoke an API key."""
    return Call(Request("DELETE /keys/{id}", {}, id=id), read_nothing)
