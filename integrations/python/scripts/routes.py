"""The client's methods. They have the names, groups and retry rules of the TypeScript client."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Method:
    name: str
    route: str
    # The type of the reply, of a list's item or of a download's line. A union names each of its members.
    reply: str = "None"
    # False where a second attempt could take effect twice.
    repeatable: bool = True
    form: Literal["json", "lines", "text", "report"] = "json"
    # Fields that the method sets itself. None leaves one out.
    fixed: dict[str, object] = field(default_factory=dict)
    # The member of a union that the fixed fields select.
    returns: str | None = None
    summary: str | None = None


ERASURE_OR_PREVIEW = "Erasure | ErasurePreview"

METHODS = [
    Method("remember", "POST /memories", "RememberReply"),
    Method("recall", "POST /recall", "RecallReply"),
    Method("mask", "POST /mask", "MaskReply"),
    Method("unmask", "POST /unmask", "UnmaskReply"),
    Method("detect", "POST /detect", "DetectReply"),
    Method("unlearn", "POST /unlearn", "Unlearnt"),
    Method("consolidate", "POST /consolidations", "Consolidation"),
    Method("erase", "POST /erasures", ERASURE_OR_PREVIEW, fixed={"dryRun": None}, returns="Erasure"),
    Method("forget", "POST /deletions", "Deletion"),
    Method("inventory", "GET /inventory", "Inventory"),
    Method("me", "GET /me", "Me"),
    Method("status", "GET /status", "Status"),
    Method("overview", "GET /overview", "Overview"),
    Method("export", "GET /export", "ExportLine", form="lines", fixed={"format": None}),
    Method("memories.list", "GET /memories", "Memory"),
    Method("memories.events", "GET /events", "Event"),
    Method("memories.get", "GET /memories/{id}", "Memory"),
    Method("memories.correct", "PATCH /memories/{id}", "Correction"),
    Method("memories.delete", "DELETE /memories/{id}"),
    Method("facts.state", "POST /facts", "StateFactsReply"),
    Method("facts.list", "GET /facts", "Fact"),
    Method("facts.retract", "POST /facts/{id}/retraction", "Fact"),
    Method("facts.delete", "DELETE /facts/{id}"),
    Method("facts.predicates", "GET /predicates", "Predicate"),
    Method("sessions.list", "GET /sessions", "ListedSession"),
    Method("sessions.get", "GET /sessions/{id}", "Session"),
    Method("sessions.end", "POST /sessions/{id}/end", "EndedSession"),
    Method("teams.list", "GET /teams", "TeamGrant"),
    Method("teams.proposals", "GET /proposals", "Proposal"),
    Method("teams.proposal", "GET /proposals/{id}", "ProposalReview"),
    Method("teams.accept", "POST /proposals/{id}/acceptance", "Accepted", repeatable=False),
    Method("teams.reject", "POST /proposals/{id}/rejection", repeatable=False),
    Method("teams.disputes", "GET /disputes", "Dispute"),
    Method("teams.resolve", "POST /facts/{id}/resolution", "Dispute", repeatable=False),
    Method("tasks.create", "POST /tasks", "Task"),
    Method("tasks.list", "GET /tasks", "Task"),
    Method("tasks.get", "GET /tasks/{id}", "Task"),
    Method("tasks.delete", "DELETE /tasks/{id}"),
    Method("tasks.checkpoint", "POST /tasks/{id}/checkpoints", "Task"),
    Method("tasks.approve", "POST /tasks/{id}/approval", "Task"),
    Method("tasks.claim", "POST /tasks/{id}/effects", "Task", repeatable=False),
    Method("tasks.report", "POST /tasks/{id}/outcomes", "Task"),
    Method("tasks.resume", "POST /tasks/{id}/resumption", "Resumption"),
    Method("relays.send", "POST /relays", "RelayHeader"),
    Method("relays.list", "GET /relays", "RelayHeader"),
    Method("relays.get", "GET /relays/{id}", "Relay"),
    Method("relays.acknowledge", "POST /relays/{id}/acknowledgement", "RelayHeader"),
    Method("traces.attach", "POST /traces/{id}/decisions", "Decision"),
    Method("traces.get", "GET /traces/{id}", "Trace"),
    Method("people.search", "POST /people/search", "SearchReply"),
    Method("people.list", "GET /people", "ListedPerson"),
    Method(
        "people.report",
        "POST /export",
        form="report",
        fixed={"format": "html"},
        repeatable=False,
        summary="Write a report that can be sent to the person",
    ),
    Method("people.merge", "POST /people/merge", "Merge"),
    Method("people.restrict", "POST /restrictions", "Restriction"),
    Method("people.lift_restriction", "DELETE /restrictions"),
    Method("requests.list", "GET /requests", "PrivacyRequest"),
    Method("requests.get", "GET /requests/{id}", "RequestWithReceipt"),
    Method("requests.summary", "GET /requests/summary", "Summary", fixed={"format": None}),
    Method("requests.summary_csv", "GET /requests/summary", form="text", fixed={"format": "csv"}),
    Method("deletions.get", "GET /deletions/{id}", "Deletion"),
    Method("deletions.dependents", "GET /records/{id}/dependents", "Dependents"),
    Method("deletions.apply_retention", "POST /retention", "Deletion"),
    Method("suppressions.list", "GET /suppressions", "Suppression"),
    Method("suppressions.lift", "DELETE /suppressions/{id}"),
    Method(
        "erasures.preview",
        "POST /erasures",
        ERASURE_OR_PREVIEW,
        fixed={"dryRun": True},
        returns="ErasurePreview",
        summary="Count what an erasure would remove, and remove nothing",
    ),
    Method("erasures.list", "GET /erasures", "Erasure"),
    Method("erasures.get", "GET /erasures/{id}", "Erasure"),
    Method("erasures.erase_tenant", "POST /erasures/tenant", ERASURE_OR_PREVIEW, repeatable=False),
    Method("erasures.lift_suppression", "DELETE /suppressions"),
    Method("holds.place", "POST /holds", "PlacedHold"),
    Method("holds.list", "GET /holds", "ListedHold"),
    Method("holds.lift", "DELETE /holds/{id}"),
    Method("audit.list", "GET /audit", "AuditEntry"),
    Method("audit.export", "GET /audit/export", "AuditEntry", form="lines", fixed={"format": None}),
    Method("audit.verify", "GET /audit/verification", "ChainState"),
    Method("audit.checkpoint", "GET /audit/checkpoint", "AuditCheckpoint"),
    Method("keys.create", "POST /keys", "CreatedKey", repeatable=False),
    Method("keys.list", "GET /keys", "Key"),
    Method("keys.revoke", "DELETE /keys/{id}"),
]

# These are for probes, scrapers and verifiers.
LEFT_OUT = {"GET /healthz", "GET /readyz", "GET /metrics", "GET /openapi.json", "GET /.well-known/jwks.json"}

# The document describes a flag in a query as a string.
QUERY_FLAGS = {"reveal", "history", "withUsers"}

# A nested type is named after its parent and its field, unless it has a better name here.
TYPE_NAMES = {
    "RememberKnownValue": "KnownValue",
    "RememberDocument": "Document",
    "RememberSkipped": "Skipped",
    "RecallFilter": "MemoryFilter",
    "RecallFact": "RecalledFact",
    "RecallMemory": "RecalledMemory",
    "ErasureWarning": "CaseWarning",
    "DeletionReceipt": "CaseReceipt",
    "FactsStateFact": "StatedFact",
    "StatedFactSource1": "SourceByMemory",
    "StatedFactSource2": "SourceBySourceId",
    "TasksCreateApproval": "ApprovalRequest",
    "TracesAttachUsed": "UsedRevision",
    "TracesAttachTool": "UsedTool",
    "RecallExplainOdd": "IntentOdds",
    "SearchItem": "FoundPerson",
    "SearchTeam": "FoundTeam",
    "ExportTaskApproval": "Approval",
    "ExportTaskEffect": "Effect",
    "ExportDecisionUsed": "DecisionRecord",
    "ExportDecisionTool": "DecisionTool",
    "TraceDecisionUsed": "TracedRecord",
    "ResumptionReason": "Obstacle",
}
