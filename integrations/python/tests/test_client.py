"""Each test runs on both clients. `done` and `listed` hide the difference."""

import inspect
import pickle
import socket
import traceback
from contextlib import AsyncExitStack
from datetime import date, datetime, timedelta, timezone
from uuid import uuid4

import httpx
import pytest

from memveil import AsyncMemveil, Memveil, MemveilError

KEY = "hush-hush"


async def done(result):
    return await result if inspect.isawaitable(result) else result


async def listed(items):
    return [item async for item in items] if hasattr(items, "__aiter__") else list(items)


async def failure(call):
    with pytest.raises(MemveilError) as caught:
        await done(call())
    return caught.value


@pytest.fixture(params=[Memveil, AsyncMemveil])
async def connect(request, server, relay):
    async with AsyncExitStack() as stack:

        def connect(**options):
            client = request.param(**server | {"url": relay.url} | options)
            (stack.push if isinstance(client, Memveil) else stack.push_async_exit)(client)
            return client

        yield connect


@pytest.fixture
def client(connect):
    return connect()


async def test_what_is_remembered_is_recalled_masked_and_can_be_restored(client, user):
    await done(client.remember(user_id=user, text="My router's mail is anna@example.org", tags=("home",)))
    found = await done(client.recall(user_id=user, query="router", intent="historical_context"))
    [memory] = found["memories"]
    assert (memory["text"], memory["tags"]) == ("My router's mail is [EMAIL_1]", ["home"])
    assert await done(client.unmask(user_id=user, text="[EMAIL_1]")) == {"text": "anna@example.org"}


async def test_a_list_is_fetched_by_pages_with_no_user_in_a_url(client, relay, memveil, user):
    texts = [f"Note {n}" for n in range(5)]
    memveil.remember(user_id=user, messages=[{"role": "user", "content": text} for text in texts])
    listing = client.memories.list(user_id=user, limit=2, reveal=False)
    assert relay.requests == []
    assert [memory["text"] for memory in await done(listing.all())] == texts
    assert len(relay.requests) == 3
    second = await done(listing.page((await done(listing.page()))["nextCursor"]))
    assert [memory["text"] for memory in second["items"]] == texts[2:4]
    assert not any(user[-12:] in request.path for request in relay.requests)


async def test_dates_are_taken_in_a_body_and_in_a_query(client, user):
    at = datetime(2020, 5, 1, 12, tzinfo=timezone(timedelta(hours=2)))
    await done(client.remember(user_id=user, messages=[{"role": "user", "content": "Hello", "at": at}]))
    [memory] = await listed(client.memories.list(user_id=user, after=at, before=date(2020, 5, 2)))
    assert memory["at"] == "2020-05-01T10:00:00.000Z"


async def test_none_clears_a_step_and_a_conflict_has_its_details(client, user):
    task = await done(client.tasks.create(user_id=user, goal="Refund", current_step="pay"))
    kept = await done(client.tasks.checkpoint(task["id"], user_id=user, version=1))
    cleared = await done(client.tasks.checkpoint(task["id"], user_id=user, version=2, current_step=None))
    assert (kept["currentStep"], cleared["currentStep"]) == ("pay", None)
    error = await failure(lambda: client.tasks.checkpoint(task["id"], user_id=user, version=1))
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.code, copy.status, copy.current_version, str(copy)) == (
        "stale_checkpoint",
        409,
        3,
        str(error),
    )


async def test_a_person_is_reported_on_exported_merged_and_erased(connect, server, user):
    client, other = connect(url=server["url"]), f"other {user}"
    await done(client.remember(user_id=other, text="One line\u2028for anna@example.org"))
    await done(client.people.merge(from_=other, into=user))
    lines = await listed(client.export(user_id=user))
    assert (lines[0]["type"], lines[-1]["type"]) == ("header", "end")
    assert "One line\u2028for anna@example.org" in [line.get("text") for line in lines]

    report = await done(client.people.report(user_id=user))
    assert ("One line" in report.html, report.file_name[-5:], report.left_out["holds"]) == (True, ".html", 0)
    assert (await done(client.requests.get(report.request_id)))["id"] == report.request_id
    assert "month" in (await done(client.requests.summary_csv())).splitlines()[0]
    assert (await done(client.erasures.preview(user_id=user)))["status"] == "preview"
    assert len(await listed(client.memories.list(user_id=user))) == 1
    assert (await done(client.erase(user_id=user)))["status"] == "completed"
    assert await listed(client.memories.list(user_id=user)) == []


async def test_an_id_cannot_leave_its_place_in_the_path_and_is_in_no_error(client, user):
    session = "a/../b?c#d"
    assert session not in str(await failure(lambda: client.sessions.get(session, user_id=user)))
    await done(client.remember(user_id=user, session_id=session, text="Hello"))
    assert (await done(client.sessions.get(session, user_id=user)))["id"] == session
    with pytest.raises(ValueError, match="an id in a path cannot be"):
        await done(client.memories.delete("..", user_id=user))


async def test_a_refused_field_is_named(client, user):
    error = await failure(lambda: client.remember(user_id=user, text="half \ud83d"))
    assert (error.code, error.field, error.may_have_run) == ("invalid_request", "text", False)


async def test_a_write_whose_reply_was_lost_is_stored_once(client, relay, user, stored):
    relay.faults = ["lose", (503, {}, b"")]
    await done(client.remember(user_id=user, text="Likes trains"))
    assert (len(stored()), len(relay.requests)) == (1, 3)
    key = f"é {uuid4()}"
    for _ in range(2):
        await done(client.remember(user_id=user, text="Likes boats", idempotency_key=key))
    assert len(stored()) == 2


@pytest.mark.parametrize(("fault", "is_done"), [("lose", True), ((429, {}, b""), False)])
async def test_a_404_ends_a_delete_well_only_after_an_outage(client, relay, user, fault, is_done):
    relay.faults = [fault]
    if is_done:
        assert await done(client.memories.delete(str(uuid4()), user_id=user)) is None
    else:
        assert (await failure(lambda: client.memories.delete(str(uuid4()), user_id=user))).status == 404


async def test_a_claim_is_repeated_after_a_refusal_but_not_after_an_outage(client, relay, memveil, user):
    task = memveil.tasks.create(user_id=user, goal="Refund")
    relay.faults = [(503, {}, b'{"code": "overloaded", "detail": "Busy."}'), "lose"]
    error = await failure(lambda: client.tasks.claim(task["id"], user_id=user, key="refund"))
    assert (error.code, error.may_have_run, len(relay.requests)) == ("unreachable", True, 2)
    error = await failure(lambda: client.tasks.claim(task["id"], user_id=user, key="refund"))
    assert (error.code, error.effect_status is None) == ("effect_claimed", False)


async def test_retry_after_is_waited_for_unless_it_passes_the_deadline(connect, relay, monkeypatch):
    pauses = []

    async def pause(seconds):
        pauses.append(seconds)

    monkeypatch.setattr("memveil._transport.time.sleep", pauses.append)
    monkeypatch.setattr("memveil._transport.asyncio.sleep", pause)
    relay.faults = [(429, {"Retry-After": "7"}, b""), (429, {"Retry-After": "60"}, b"")]
    assert (await failure(connect().me)).status == 429
    assert ([seconds for seconds in pauses if seconds], len(relay.requests)) == ([7], 2)


async def test_retries_run_out(connect, relay):
    relay.faults = [(502, {}, b"")] * 5
    assert ((await failure(connect(retries=1).me)).status, len(relay.requests)) == (502, 2)


@pytest.mark.parametrize("fault", ["hang", "trickle"])
async def test_a_slow_server_meets_the_deadline(client, relay, fault):
    relay.faults = [fault]
    assert (await failure(client.with_options(timeout=0.2).me)).code == "timeout"


@pytest.mark.parametrize(
    "reply",
    [(200, {}, b"[]"), (200, {}, KEY.encode()), (400, {}, KEY.encode()), (307, {"Location": "/me"}, b"")],
)
async def test_a_foreign_reply_or_a_redirect_is_an_error_and_is_not_quoted(connect, client, relay, reply):
    following = (httpx.Client if isinstance(client, Memveil) else httpx.AsyncClient)(follow_redirects=True)
    relay.faults = [reply]
    error = await failure(connect(http_client=following).me)
    assert (error.code, error.__context__, len(relay.requests)) == ("bad_reply", None, 1)
    assert KEY not in str(error)


async def test_an_interrupted_download_is_an_error(client, relay, user):
    relay.faults = [(200, {"Content-Length": "999"}, b'{"type": "header"}\n{"ty')]
    assert (await failure(lambda: listed(client.export(user_id=user)))).code == "unreachable"


async def test_a_server_that_is_down_is_named_and_the_key_is_not(connect):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        error = await failure(connect(url=url, api_key=KEY, retries=0).me)
    assert (error.code, error.status, error.__context__) == ("unreachable", None, None)
    assert url in str(error)
    assert KEY not in "".join(traceback.format_exception(error))


async def test_the_key_may_come_from_a_function_and_a_trace_is_continued(connect, server, user):
    trace = uuid4().hex
    client = connect(api_key=lambda: server["api_key"]).with_options(traceparent=f"00-{trace}-{'1' * 16}-01")
    assert (await done(client.recall(user_id=user, query="Hello")))["traceId"] == trace


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"api_key": None}, "give an api_key"),
        ({"api_key": f"{KEY}\nmore"}, "printable ASCII"),
        ({"url": "127.0.0.1:7700"}, "the URL must be like"),
        ({"url": "http://127.0.0.1:port"}, "the URL must be like"),
        ({"url": f"http://me:{KEY}@127.0.0.1"}, "no password"),
        ({"timeout": 0}, "`timeout` must be"),
    ],
)
async def test_a_bad_option_is_named_and_the_key_is_not(connect, options, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        await done(connect(**options).me())
    assert KEY not in str(caught.value)
