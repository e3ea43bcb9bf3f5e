import json

import pytest
from agents import Agent, Runner, Session, SessionSettings, SQLiteSession, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

from memveil import Memveil
from memveil.openai_agents import MemveilSession


@pytest.fixture(scope="module")
def client(agent_options):
    with Memveil(**agent_options("pii:reveal")) as client:
        yield client


@pytest.fixture
def session(client, user):
    return MemveilSession(client, user_id=user, session_id="chat-1")


def said(text):
    return {"role": "user", "content": text}


@function_tool
def find_phone(email: str) -> str:
    """Looks a phone number up."""
    return json.dumps({"phone": 4155550132, "note": 'Said "hi"\nthen left'})


async def converse(first, second):
    """Two runs, with a tool call in the first. Returns what the model was given in the second."""
    model = ScriptedModel(
        [
            [function_call("find_phone", {"email": "anna@example.org"}, call_id="call_Zx81kQ0pLm4415555013")],
            [assistant_message("It is 4155550132.")],
            [assistant_message("You are welcome.", item_id="msg_2")],
        ]
    )
    agent = Agent(name="helper", model=model, tools=[find_phone])
    await Runner.run(agent, "I live in Lyon. Find the phone of anna@example.org", session=first)
    assert (await Runner.run(agent, "Thanks", session=await second())).final_output == "You are welcome."
    return model.last_call.input


async def test_a_run_goes_on_as_it_does_with_the_sdks_own_session(session, client, memveil, user, stored):
    theirs = SQLiteSession("chat-1")

    async def anew():
        return MemveilSession(client, user_id=user, session_id="chat-1")

    async def same():
        return theirs

    assert isinstance(session, Session)
    assert await converse(session, anew) == await converse(theirs, same)
    assert await session.get_items() == await theirs.get_items()
    assert [role for role, _ in stored()] == ["user", "tool", "tool", "assistant", "user", "assistant"]
    assert not any(value in str(stored()) for value in ("anna@", "4155550132"))
    assert "Lyon" in [fact["value"] for fact in memveil.facts.list(user_id=user)]


@pytest.mark.parametrize("forgotten", [1, 2])
async def test_a_run_goes_on_after_half_of_a_tool_call_is_forgotten(session, memveil, user, forgotten):
    async def after_forgetting():
        memveil.memories.delete(memveil.memories.list(user_id=user).all()[forgotten]["id"], user_id=user)
        return session

    assert [item.get("role") for item in await converse(session, after_forgetting)] == [
        "user",
        "assistant",
        "user",
    ]


async def test_items_of_any_shape_and_size_come_back(session):
    items = [
        said("  Two\n\nlines, 😀 \n"),
        said(""),
        said("Hello"),
        said("Hello"),
        {"role": "developer", "content": "Be brief."},
        {
            "role": "user",
            "content": [{"type": "input_text", "text": "One"}, {"type": "input_text", "text": "Two"}],
        },
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "gAAA-sk-4" + "Qx7_" * 6000},
        {"type": "function_call", "call_id": "c1", "name": "read", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "c1", "output": "a line for anna@example.org\n" * 4000},
    ]
    await session.add_items(items)
    assert await session.get_items() == items


async def test_a_secret_and_an_image_are_not_kept_and_the_arguments_stay_json(session):
    image = {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "auto"}
    call = {"type": "function_call", "call_id": "c1", "name": "pay", "arguments": '{"pin":4921}'}
    await session.add_items([said([image]), call])
    message, call = await session.get_items()
    assert message["content"] == [{"type": "input_text", "text": "(An attachment that was not kept.)"}]
    assert json.loads(call["arguments"]) == {"pin": "[SECRET_1]"}


async def test_a_limit_gives_the_last_items_and_pop_takes_the_last(session):
    items = [said(text) for text in ("One", "Two", "Three")]
    await session.add_items(items)
    assert (await session.get_items(2), await session.get_items(0)) == (items[1:], [])
    session.session_settings = SessionSettings(limit=1)
    assert await session.get_items() == items[2:]
    assert [await session.pop_item() for _ in range(4)] == [*reversed(items), None]


async def test_a_cleared_session_can_be_used_again_and_others_stay(session, client, user):
    other = MemveilSession(client, user_id=user, session_id="chat-2")
    for one in (session, other):
        await one.add_items([said("Before")])
    await session.clear_session()
    await session.add_items([said("After")])
    assert (await session.get_items(), await other.get_items()) == ([said("After")], [said("Before")])


async def test_a_run_does_not_fail_because_its_user_was_erased(session, memveil, user, caplog):
    await session.add_items([said("Forget me")])
    memveil.erase(user_id=user)
    await session.add_items([{"role": "assistant", "content": "Done."}])
    assert await session.get_items() == []
    assert "session_erased" in caplog.text
