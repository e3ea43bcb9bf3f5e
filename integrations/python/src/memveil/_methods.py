"""The methods of both clients, in their groups.

Written by scripts/generate.py from the OpenAPI document. Do not edit.
"""

from . import _routes as routes
from ._transport import AsyncTransport, Transport


class Memories:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.memories_list)
        self.events = transport.pages(routes.memories_events)
        self.get = transport.call(routes.memories_get)
        self.correct = transport.call(routes.memories_correct)
        self.delete = transport.call(routes.memories_delete)


class Facts:
    def __init__(self, transport: Transport) -> None:
        self.state = transport.call(routes.facts_state)
        self.list = transport.pages(routes.facts_list)
        self.retract = transport.call(routes.facts_retract)
        self.delete = transport.call(routes.facts_delete)
        self.predicates = transport.pages(routes.facts_predicates)


class Sessions:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.sessions_list)
        self.get = transport.call(routes.sessions_get)
        self.end = transport.call(routes.sessions_end)


class Teams:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.teams_list)
        self.proposals = transport.pages(routes.teams_proposals)
        self.proposal = transport.call(routes.teams_proposal)
        self.accept = transport.call(routes.teams_accept)
        self.reject = transport.call(routes.teams_reject)
        self.disputes = transport.pages(routes.teams_disputes)
        self.resolve = transport.call(routes.teams_resolve)


class Tasks:
    def __init__(self, transport: Transport) -> None:
        self.create = transport.call(routes.tasks_create)
        self.list = transport.pages(routes.tasks_list)
        self.get = transport.call(routes.tasks_get)
        self.delete = transport.call(routes.tasks_delete)
        self.checkpoint = transport.call(routes.tasks_checkpoint)
        self.approve = transport.call(routes.tasks_approve)
        self.claim = transport.call(routes.tasks_claim)
        self.report = transport.call(routes.tasks_report)
        self.resume = transport.call(routes.tasks_resume)


class Relays:
    def __init__(self, transport: Transport) -> None:
        self.send = transport.call(routes.relays_send)
        self.list = transport.pages(routes.relays_list)
        self.get = transport.call(routes.relays_get)
        self.acknowledge = transport.call(routes.relays_acknowledge)


class Traces:
    def __init__(self, transport: Transport) -> None:
        self.attach = transport.call(routes.traces_attach)
        self.get = transport.call(routes.traces_get)


class People:
    def __init__(self, transport: Transport) -> None:
        self.search = transport.call(routes.people_search)
        self.list = transport.pages(routes.people_list)
        self.report = transport.call(routes.people_report)
        self.merge = transport.call(routes.people_merge)
        self.restrict = transport.call(routes.people_restrict)
        self.lift_restriction = transport.call(routes.people_lift_restriction)


class Requests:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.requests_list)
        self.get = transport.call(routes.requests_get)
        self.summary = transport.call(routes.requests_summary)
        self.summary_csv = transport.call(routes.requests_summary_csv)


class Deletions:
    def __init__(self, transport: Transport) -> None:
        self.get = transport.call(routes.deletions_get)
        self.dependents = transport.call(routes.deletions_dependents)
        self.apply_retention = transport.call(routes.deletions_apply_retention)


class Suppressions:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.suppressions_list)
        self.lift = transport.call(routes.suppressions_lift)


class Erasures:
    def __init__(self, transport: Transport) -> None:
        self.preview = transport.call(routes.erasures_preview)
        self.list = transport.pages(routes.erasures_list)
        self.get = transport.call(routes.erasures_get)
        self.erase_tenant = transport.call(routes.erasures_erase_tenant)
        self.lift_suppression = transport.call(routes.erasures_lift_suppression)


class Holds:
    def __init__(self, transport: Transport) -> None:
        self.place = transport.call(routes.holds_place)
        self.list = transport.pages(routes.holds_list)
        self.lift = transport.call(routes.holds_lift)


class Audit:
    def __init__(self, transport: Transport) -> None:
        self.list = transport.pages(routes.audit_list)
        self.export = transport.download(routes.audit_export)
        self.verify = transport.call(routes.audit_verify)
        self.checkpoint = transport.call(routes.audit_checkpoint)


class Keys:
    def __init__(self, transport: Transport) -> None:
        self.create = transport.call(routes.keys_create)
        self.list = transport.pages(routes.keys_list)
        self.revoke = transport.call(routes.keys_revoke)


class Methods:
    def __init__(self, transport: Transport) -> None:
        self.remember = transport.call(routes.remember)
        self.recall = transport.call(routes.recall)
        self.mask = transport.call(routes.mask)
        self.unmask = transport.call(routes.unmask)
        self.detect = transport.call(routes.detect)
        self.unlearn = transport.call(routes.unlearn)
        self.consolidate = transport.call(routes.consolidate)
        self.erase = transport.call(routes.erase)
        self.forget = transport.call(routes.forget)
        self.inventory = transport.call(routes.inventory)
        self.me = transport.call(routes.me)
        self.status = transport.call(routes.status)
        self.overview = transport.call(routes.overview)
        self.export = transport.download(routes.export)
        self.memories = Memories(transport)
        self.facts = Facts(transport)
        self.sessions = Sessions(transport)
        self.teams = Teams(transport)
        self.tasks = Tasks(transport)
        self.relays = Relays(transport)
        self.traces = Traces(transport)
        self.people = People(transport)
        self.requests = Requests(transport)
        self.deletions = Deletions(transport)
        self.suppressions = Suppressions(transport)
        self.erasures = Erasures(transport)
        self.holds = Holds(transport)
        self.audit = Audit(transport)
        self.keys = Keys(transport)


class AsyncMemories:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.memories_list)
        self.events = transport.pages(routes.memories_events)
        self.get = transport.call(routes.memories_get)
        self.correct = transport.call(routes.memories_correct)
        self.delete = transport.call(routes.memories_delete)


class AsyncFacts:
    def __init__(self, transport: AsyncTransport) -> None:
        self.state = transport.call(routes.facts_state)
        self.list = transport.pages(routes.facts_list)
        self.retract = transport.call(routes.facts_retract)
        self.delete = transport.call(routes.facts_delete)
        self.predicates = transport.pages(routes.facts_predicates)


class AsyncSessions:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.sessions_list)
        self.get = transport.call(routes.sessions_get)
        self.end = transport.call(routes.sessions_end)


class AsyncTeams:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.teams_list)
        self.proposals = transport.pages(routes.teams_proposals)
        self.proposal = transport.call(routes.teams_proposal)
        self.accept = transport.call(routes.teams_accept)
        self.reject = transport.call(routes.teams_reject)
        self.disputes = transport.pages(routes.teams_disputes)
        self.resolve = transport.call(routes.teams_resolve)


class AsyncTasks:
    def __init__(self, transport: AsyncTransport) -> None:
        self.create = transport.call(routes.tasks_create)
        self.list = transport.pages(routes.tasks_list)
        self.get = transport.call(routes.tasks_get)
        self.delete = transport.call(routes.tasks_delete)
        self.checkpoint = transport.call(routes.tasks_checkpoint)
        self.approve = transport.call(routes.tasks_approve)
        self.claim = transport.call(routes.tasks_claim)
        self.report = transport.call(routes.tasks_report)
        self.resume = transport.call(routes.tasks_resume)


class AsyncRelays:
    def __init__(self, transport: AsyncTransport) -> None:
        self.send = transport.call(routes.relays_send)
        self.list = transport.pages(routes.relays_list)
        self.get = transport.call(routes.relays_get)
        self.acknowledge = transport.call(routes.relays_acknowledge)


class AsyncTraces:
    def __init__(self, transport: AsyncTransport) -> None:
        self.attach = transport.call(routes.traces_attach)
        self.get = transport.call(routes.traces_get)


class AsyncPeople:
    def __init__(self, transport: AsyncTransport) -> None:
        self.search = transport.call(routes.people_search)
        self.list = transport.pages(routes.people_list)
        self.report = transport.call(routes.people_report)
        self.merge = transport.call(routes.people_merge)
        self.restrict = transport.call(routes.people_restrict)
        self.lift_restriction = transport.call(routes.people_lift_restriction)


class AsyncRequests:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.requests_list)
        self.get = transport.call(routes.requests_get)
        self.summary = transport.call(routes.requests_summary)
        self.summary_csv = transport.call(routes.requests_summary_csv)


class AsyncDeletions:
    def __init__(self, transport: AsyncTransport) -> None:
        self.get = transport.call(routes.deletions_get)
        self.dependents = transport.call(routes.deletions_dependents)
        self.apply_retention = transport.call(routes.deletions_apply_retention)


class AsyncSuppressions:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.suppressions_list)
        self.lift = transport.call(routes.suppressions_lift)


class AsyncErasures:
    def __init__(self, transport: AsyncTransport) -> None:
        self.preview = transport.call(routes.erasures_preview)
        self.list = transport.pages(routes.erasures_list)
        self.get = transport.call(routes.erasures_get)
        self.erase_tenant = transport.call(routes.erasures_erase_tenant)
        self.lift_suppression = transport.call(routes.erasures_lift_suppression)


class AsyncHolds:
    def __init__(self, transport: AsyncTransport) -> None:
        self.place = transport.call(routes.holds_place)
        self.list = transport.pages(routes.holds_list)
        self.lift = transport.call(routes.holds_lift)


class AsyncAudit:
    def __init__(self, transport: AsyncTransport) -> None:
        self.list = transport.pages(routes.audit_list)
        self.export = transport.download(routes.audit_export)
        self.verify = transport.call(routes.audit_verify)
        self.checkpoint = transport.call(routes.audit_checkpoint)


class AsyncKeys:
    def __init__(self, transport: AsyncTransport) -> None:
        self.create = transport.call(routes.keys_create)
        self.list = transport.pages(routes.keys_list)
        self.revoke = transport.call(routes.keys_revoke)


class AsyncMethods:
    def __init__(self, transport: AsyncTransport) -> None:
        self.remember = transport.call(routes.remember)
        self.recall = transport.call(routes.recall)
        self.mask = transport.call(routes.mask)
        self.unmask = transport.call(routes.unmask)
        self.detect = transport.call(routes.detect)
        self.unlearn = transport.call(routes.unlearn)
        self.consolidate = transport.call(routes.consolidate)
        self.erase = transport.call(routes.erase)
        self.forget = transport.call(routes.forget)
        self.inventory = transport.call(routes.inventory)
        self.me = transport.call(routes.me)
        self.status = transport.call(routes.status)
        self.overview = transport.call(routes.overview)
        self.export = transport.download(routes.export)
        self.memories = AsyncMemories(transport)
        self.facts = AsyncFacts(transport)
        self.sessions = AsyncSessions(transport)
        self.teams = AsyncTeams(transport)
        self.tasks = AsyncTasks(transport)
        self.relays = AsyncRelays(transport)
        self.traces = AsyncTraces(transport)
        self.people = AsyncPeople(transport)
        self.requests = AsyncRequests(transport)
        self.deletions = AsyncDeletions(transport)
        self.suppressions = AsyncSuppressions(transport)
        self.erasures = AsyncErasures(transport)
        self.holds = AsyncHolds(transport)
        self.audit = AsyncAudit(transport)
        self.keys = AsyncKeys(transport)
