import logging
import time
import traceback

import pytest
from nat.plugin_api import MemoryItem

from memveil_nat import MemveilConfig, MemveilEditor, MemveilError

KEY = "hush-hush"


def shown(error: BaseException) -> str:
    return "".join(traceback.format_exception(error))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"api_key": None}, "set MEMVEIL_API_KEY or `api_key`"),
        ({"api_key": f"{KEY}\nmore"}, "printable ASCII"),
        ({"api_key": [KEY, "more"]}, "printable ASCII"),
        ({"apikey": KEY}, "apikey\n  Extra inputs are not permitted"),
        ({"url": ""}, "`url` must be an address"),
        ({"url": "127.0.0.1:7700"}, "`url` must be an address"),
        ({"url": "http://127.0.0.1:port"}, "`url` must be an address"),
        ({"url": "http://127.0.0.1:77000"}, "`url` must be an address"),
        ({"url": f"http://me:{KEY}@127.0.0.1"}, "no credentials"),
        ({"url": f"http://127.0.0.1?key={KEY}"}, "no credentials"),
        ({"timeout": 0}, "timeout\n  Input should be greater than 0"),
        ({"retries": -1}, "retries\n  Input should be greater than or equal to 0"),
    ],
)
def test_a_bad_setting_is_named_and_the_key_is_not(settings, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        MemveilEditor(MemveilConfig(**{"api_key": KEY} | settings))
    assert KEY not in shown(caught.value)


def test_an_empty_key_does_not_fall_back_to_the_variable(monkeypatch):
    monkeypatch.setenv("MEMVEIL_API_KEY", f"{KEY}\n")
    assert MemveilConfig().checked_key() == KEY
    assert KEY not in MemveilConfig().model_dump_json()
    with pytest.raises(ValueError, match="`api_key` is empty"):
        MemveilConfig(api_key="").checked_key()


async def test_a_wrong_key_is_not_retried_or_shown(connect, proxy, user, caplog):
    caplog.set_level(logging.DEBUG)
    editor = await connect(url=proxy.url, api_key=KEY)
    with pytest.raises(MemveilError) as caught:
        await editor.search("my router", user_id=user)
    error = caught.value
    assert (error.status, error.code, len(proxy.requests)) == (401, "unauthenticated", 1)
    assert f"(trace {error.trace_id})" in str(error)
    assert KEY not in shown(error) + caplog.text
    assert user not in shown(error) + caplog.text


async def test_a_refused_value_is_named_by_its_field(editor, user):
    with pytest.raises(MemveilError, match="400 invalid_request: timeZone: must be an IANA time zone"):
        await editor.search("my router", user_id=user, time_zone="Mars")


async def test_each_method_says_that_the_server_is_down(connect, closed_url, user):
    editor = await connect(url=closed_url, retries=1)
    for path, call in {
        "/memories": lambda: editor.add_items([MemoryItem(user_id=user, memory="Likes trains")]),
        "/recall": lambda: editor.search("trains", user_id=user),
        "/erasures": lambda: editor.remove_items(user_id=user),
    }.items():
        with pytest.raises(MemveilError, match=f"POST {closed_url}{path} failed: ConnectError") as caught:
            await call()
        assert (caught.value.code, caught.value.__context__) == ("unreachable", None)


async def test_a_write_whose_reply_was_lost_is_stored_once(connect, proxy, server, user):
    editor = await connect(url=proxy.url)
    item = MemoryItem(user_id=user, memory="Likes trains")
    proxy.faults = ["lose", (503, {}, b"")]
    await editor.add_items([item])
    assert (server.texts(user), len(proxy.requests)) == (["Likes trains"], 3)

    await editor.add_items([item])
    assert server.texts(user) == ["Likes trains"] * 2


@pytest.mark.parametrize("selector", ["memory_id", "value", None])
async def test_a_removal_whose_reply_was_lost_succeeds(connect, proxy, server, user, selector):
    editor = await connect(url=proxy.url)
    await editor.add_items([MemoryItem(user_id=user, memory="Write to anna@example.org")])
    values = {"memory_id": server.memories(user)[0]["id"], "value": "anna@example.org"}
    proxy.faults = ["lose"]
    await editor.remove_items(user_id=user, **({selector: values[selector]} if selector else {}))
    assert (server.texts(user), len(proxy.requests)) == ([], 3)


@pytest.mark.parametrize(
    "refusal", [(429, {}, b""), (503, {}, b'{"code": "overloaded", "detail": "Busy.", "traceId": "1"}')]
)
async def test_a_refusal_before_a_404_does_not_make_it_a_success(connect, proxy, user, refusal):
    editor = await connect(url=proxy.url)
    await editor.add_items([MemoryItem(user_id=user, memory="Likes trains")])
    proxy.faults = [refusal]
    with pytest.raises(MemveilError, match="404 not_found"):
        await editor.remove_items(user_id=user, value="nobody@example.org")


async def test_retries_run_out(connect, proxy, user):
    editor = await connect(url=proxy.url, retries=1)
    proxy.faults = [(502, {}, b"")] * 5
    with pytest.raises(MemveilError, match="answered 502"):
        await editor.search("trains", user_id=user)
    assert len(proxy.requests) == 2


async def test_a_retry_after_beyond_the_deadline_ends_the_call(connect, proxy, user):
    editor = await connect(url=proxy.url)
    proxy.faults = [(429, {"Retry-After": "60"}, b"")]
    with pytest.raises(MemveilError, match="answered 429"):
        await editor.search("trains", user_id=user)
    assert len(proxy.requests) == 1


async def test_a_silent_server_meets_the_deadline(connect, proxy, user):
    editor = await connect(url=proxy.url, timeout=0.3, retries=10)
    proxy.faults = ["hang"] * 11
    start = time.monotonic()
    with pytest.raises(MemveilError, match=r"no reply within 0\.3 s") as caught:
        await editor.search("trains", user_id=user)
    assert time.monotonic() - start < 3
    assert caught.value.code == "timeout"


@pytest.mark.parametrize(
    "reply",
    [(200, {}, b"{}"), (200, {}, KEY.encode()), (400, {}, KEY.encode()), (307, {"Location": "/recall"}, b"")],
)
async def test_a_reply_that_is_not_memveils_is_an_error_and_is_not_quoted(connect, proxy, user, reply):
    editor = await connect(url=proxy.url)
    proxy.faults = [reply]
    with pytest.raises(MemveilError, match="not as memveil does") as caught:
        await editor.search("trains", user_id=user)
    assert (caught.value.code, len(proxy.requests)) == ("unexpected_reply", 1)
    assert KEY not in shown(caught.value)
