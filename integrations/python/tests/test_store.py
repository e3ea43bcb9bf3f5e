import random
from datetime import datetime

import pytest
from langgraph.store.base import GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from memveil import Memveil, MemveilError
from memveil.langgraph import MemveilStore


@pytest.fixture(scope="module")
def client(agent_options):
    with Memveil(**agent_options("pii:reveal")) as client:
        yield client


@pytest.fixture
def store(client):
    return MemveilStore(client, user_label=1)


@pytest.fixture
def space(user):
    return ("memories", user)


def random_value(draw, depth=0):
    pieces = [
        "",
        " ",
        "\n",
        "\n ",
        "\r",
        ": ",
        "= ",
        "#0",
        "/",
        "%41",
        '"',
        "\\",
        "😀",
        "é",
        "\u2028",
        "Anna",
        "a",
    ]
    pieces += ["anna@example.org", "+1 415 555 0132", "null", "{}", "12"]

    def text():
        return "".join(draw.choices(pieces, k=draw.randrange(5)))

    kind = draw.randrange(4) if 0 < depth < 4 else 0 if depth == 0 else 3
    if kind == 0:
        return {text(): random_value(draw, depth + 1) for _ in range(draw.randrange(5))}
    if kind == 1:
        return [random_value(draw, depth + 1) for _ in range(draw.randrange(4))]
    return draw.choice([text(), text(), text(), None, True, 0, -1.5, 4155550132, 2**70])


def test_any_json_value_comes_back_as_it_was_put(store, space):
    draw = random.Random(20)
    for index in range(40):
        value = random_value(draw)
        store.put(space, str(index), value)
        assert store.get(space, str(index)).value == value


def test_a_value_is_stored_masked_and_a_secret_not_at_all(store, space, stored):
    value = {"note": "Write to\nanna@example.org", "password": "hunter2!x", "pin": 4921, "max_tokens": 500}
    store.put(space, "anna@example.org", value)
    [(_, text)] = stored()
    assert text.startswith("note: Write to\n [EMAIL_1]")
    [item] = store.search(space)
    assert (item.namespace, item.key) == (space, "anna@example.org")
    assert item.value == value | {"password": "[SECRET_1]", "pin": "[SECRET_2]"}


def test_a_put_replaces_and_a_delete_leaves_no_version(store, space, memveil, user):
    store.put(space, "food", {"likes": "pizza"})
    first = store.get(space, "food")
    for _ in range(2):
        store.put(space, "food", {"likes": "soup"})
    second = store.get(space, "food")
    assert (second.value, second.created_at) == ({"likes": "soup"}, first.created_at)
    assert second.updated_at > first.updated_at
    assert len(memveil.memories.list(user_id=user, history=True).all()) == 1
    assert store.get(space, "Food") is None
    for _ in range(2):
        store.delete(space, "food")
    assert memveil.memories.list(user_id=user, history=True).all() == []


def test_it_answers_as_langgraphs_own_store_does(client, user):
    ours, theirs = MemveilStore(client, user_id=user), InMemoryStore()
    for index, namespace in enumerate([("a",), ("a", "b"), ("a", "b", "c"), ("ab",), ("x", "b"), ("a", "b")]):
        for store in (ours, theirs):
            store.put(namespace, f"k{index}", {"n": index, "in": {"odd": index % 2 == 1}, "list": [index]})

    filters = [
        None,
        {"n": 1},
        {"n": {"$gte": 1, "$lt": 5}},
        {"n": {"$ne": 1}},
        {"in": {"odd": True}},
        {"list": [2]},
    ]
    for prefix in [(), ("a",), ("a", "b"), ("none",)]:
        for filter in filters:
            got, wanted = (
                sorted(item.key for item in one.search(prefix, filter=filter)) for one in (ours, theirs)
            )
            assert got == wanted
    for options in [
        {},
        {"prefix": ("a",)},
        {"prefix": ("*", "b")},
        {"suffix": ("b",)},
        {"prefix": ("a",), "suffix": ("*", "c")},
        {"max_depth": 1},
        {"limit": 2, "offset": 1},
    ]:
        assert ours.list_namespaces(**options) == theirs.list_namespaces(**options)
    assert [item.key for item in ours.search((), limit=2, offset=1)] == ["k4", "k3"]
    assert ours.batch([PutOp(("n",), "k", {}), GetOp(("n",), "k")]) == [None, None]


def test_a_query_puts_the_best_item_first_and_sees_only_its_namespace(store, space, memveil, user):
    long = {"text": "The weather was fine. " * 300 + "Her router is a Fritzbox."}
    store.put(space, "router", long)
    store.put(space, "food", {"text": "Likes pizza"})
    store.put(("other", user), "router", {"text": "Another router"})
    memveil.remember(user_id=user, text="My router is slow")
    first, second = store.search(space, query="Which router?")
    assert (first.value, first.score > 0, second.key) == (long, True, "food")


def test_users_are_apart_and_an_erasure_takes_the_items(store, space, memveil, user):
    other = ("memories", f"other {user}")
    for namespace in (space, other):
        store.put(namespace, "food", {"likes": "pizza"})
    memveil.erase(user_id=user)
    assert (store.search(space), len(store.search(other))) == ([], 1)
    for call in (
        lambda: store.search(("memories",)),
        lambda: store.list_namespaces(prefix=("memories", "*")),
    ):
        with pytest.raises(ValueError, match="must name the user at index 1"):
            call()


def test_a_ttl_is_in_minutes(store, space, memveil, user):
    store.put(space, "code", {"step": 1}, ttl=1.5)
    [memory] = memveil.memories.list(user_id=user)
    life = datetime.fromisoformat(memory["expiresAt"]) - datetime.fromisoformat(memory["createdAt"])
    assert life.total_seconds() == 90


def test_a_put_that_fails_keeps_the_earlier_value(store, space):
    store.put(space, "doc", {"text": "short"})
    with pytest.raises(MemveilError, match="at most 100000 characters"):
        store.put(space, "doc", {"text": "long " * 30_000})
    with pytest.raises(TypeError, match="not JSON serializable"):
        store.put(space, "doc", {"text": object()})
    assert store.get(space, "doc").value == {"text": "short"}


async def test_the_async_methods_do_the_same(store, space):
    await store.aput(space, "food", {"likes": "pizza"})
    assert (await store.aget(space, "food")).value == {"likes": "pizza"}
    assert await store.alist_namespaces(prefix=space) == [space]
    await store.adelete(space, "food")
    assert await store.asearch(space, query="pizza") == []
