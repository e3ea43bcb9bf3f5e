import json
from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy, ToolStrategy
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel

from memveil import Memveil, MemveilError
from memveil.langchain import MemveilMiddleware
from memveil.langgraph import MemveilStore

SECRET = r"Tr0ub\4dor&3"
THREAD = {"configurable": {"thread_id": "chat-1"}}


class Scripted(BaseChatModel):
    replies: list
    prompts: list
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        self.prompts.append(messages)
        reply = self.replies.pop(0)
        message = AIMessage(reply) if isinstance(reply, str) else reply
        return ChatResult(generations=[ChatGeneration(message=message)])

    def seen(self):
        return json.dumps(
            [[one.model_dump(exclude={"artifact"}) for one in prompt] for prompt in self.prompts]
        )


def scripted(*replies):
    return Scripted(replies=list(replies), prompts=[])


def calling(name, **args):
    return AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call_1"}])


@dataclass
class Context:
    user_id: str


@pytest.fixture(scope="module")
def options(agent_options):
    return agent_options("pii:restore")


@pytest.fixture
def run(options, user):
    def run(model, *messages, url=options["url"], **agent):
        with Memveil(**options | {"url": url}, retries=0) as client:
            middleware = MemveilMiddleware(client, user_id=user)
            return create_agent(model, middleware=[middleware], **agent).invoke({"messages": list(messages)})

    return run


@pytest.mark.parametrize("is_async", [False, True])
async def test_an_agent_with_the_store_and_the_middleware(options, memveil, user, stored, is_async):
    logins = []

    @tool
    def log_in(email: str, password: str, runtime: ToolRuntime[Context]) -> str:
        """Logs in, and saves the account."""
        logins.append((email, password))
        runtime.store.put(("accounts", runtime.context.user_id), "main", {"email": email})
        return json.dumps({"phone": 4155550132, "backup": "bob@example.org"})

    model = scripted(
        calling("log_in", email="[EMAIL_2]", password="[SECRET_1]"),
        "Done, <email_2>. Call PHONE_1.",
        "You are welcome.",
    )
    store = MemveilStore(memveil, user_label=1)
    middleware = MemveilMiddleware(
        Memveil(**options), user_id=lambda runtime: runtime.context.user_id, known_values=["Zork"]
    )
    agent = create_agent(
        model,
        [log_in],
        system_prompt="Escalate to boss@example.org. The user is Zork.",
        middleware=[middleware],
        store=store,
        checkpointer=InMemorySaver(),
        context_schema=Context,
    )
    question = f"😀😀 Log in as anna@example.org, my password is {SECRET}"
    for text in (question, "Thanks"):
        arguments = {"input": {"messages": [HumanMessage(text)]}, "config": THREAD, "context": Context(user)}
        state = await agent.ainvoke(**arguments) if is_async else agent.invoke(**arguments)

    assert logins == [("anna@example.org", SECRET)]
    assert state["messages"][0].content == question
    assert state["messages"][3].content == "Done, anna@example.org. Call 4155550132."
    for planted in ("example.org", "Tr0ub", "4dor", "4155550132", "Zork", user[-12:]):
        assert planted not in model.seen()
    assert json.loads(model.prompts[1][-1].content) == {"phone": "[PHONE_1]", "backup": "[EMAIL_3]"}
    assert store.get(("accounts", user), "main").value == {"email": "anna@example.org"}
    assert [one for one in stored() if one[0] != "tool"] == [
        ("user", "😀😀 Log in as [EMAIL_2], my password is [SECRET_1]"),
        ("assistant", "Done, [EMAIL_2]. Call [PHONE_1]."),
        ("user", "Thanks"),
        ("assistant", "You are welcome."),
    ]
    assert memveil.sessions.list(user_id=user).all()[0]["id"] == "chat-1"


def test_recalled_context_joins_the_system_prompt(run, memveil, user):
    memveil.facts.state(user_id=user, facts=[{"predicate": "plan", "value": "Fibre 500"}])
    model = scripted("Fibre.")
    run(model, HumanMessage("What is my plan?"), system_prompt="Be brief.")
    [[system, _]] = model.prompts
    assert system.content.startswith("Be brief.\n\n<memory>")
    assert "Fibre 500" in system.content


@pytest.mark.parametrize("faults", [[(503, {}, b"")], [None, (503, {}, b"")]])
def test_the_model_is_not_called_if_masking_or_recall_fails(run, relay, faults):
    relay.faults, model = faults, scripted("Hello.")
    with pytest.raises(MemveilError, match="answered 503"):
        run(model, HumanMessage("I am anna@example.org"), url=relay.url)
    assert model.prompts == []


def test_the_reply_is_returned_if_storing_fails(run, relay, caplog):
    relay.faults = [None, None, (503, {}, b"")]
    assert run(scripted("Hello."), HumanMessage("Hi"), url=relay.url)["messages"][-1].content == "Hello."
    assert "did not store an exchange" in caplog.text


def test_a_step_that_is_run_again_stores_the_message_once(run, stored):
    for _ in range(2):
        run(scripted(AIMessage("Hello.", id="a-1")), HumanMessage("Hi", id="h-1"))
    assert stored() == [("user", "Hi"), ("assistant", "Hello.")]


def test_a_suppressed_user_is_masked_and_answered_and_nothing_is_stored(run, memveil, user, stored):
    memveil.erase(user_id=user, suppress=True)
    # A value that the vault does not keep has a number from another range.
    model = scripted("Hello, [EMAIL_900001].")
    assert (
        run(model, HumanMessage("I am anna@example.org"))["messages"][-1].text == "Hello, anna@example.org."
    )
    assert ("anna" in model.seen(), stored()) == (False, [])


class Login(BaseModel):
    id: str
    password: str


@pytest.mark.parametrize("strategy", [ToolStrategy, ProviderStrategy])
def test_structured_output_is_restored_and_stays_valid(run, strategy):
    masked = {"id": "[EMAIL_1]", "password": "[SECRET_1]"}
    model = scripted(calling("Login", **masked) if strategy is ToolStrategy else json.dumps(masked))
    state = run(
        model, HumanMessage(f"anna@example.org, my password is {SECRET}"), response_format=strategy(Login)
    )
    reply, login = state["messages"][1], Login(id="anna@example.org", password=SECRET)
    assert state["structured_response"] == login
    assert (reply.tool_calls[0]["args"] if reply.tool_calls else json.loads(reply.content)) == dict(login)


def test_a_secret_from_a_tools_json_is_restored_however_it_is_written(run):
    result = ToolMessage(json.dumps({"😀": 1, "password": SECRET}), tool_call_id="call_1")
    model = scripted(r"[SECRET_1] <secret_1> \[SECRET\_1\] SECRET_1, not secret 1 or [SECRET_2]")
    reply = run(model, HumanMessage("Fetch it"), calling("fetch"), result)["messages"][-1]
    assert reply.content == f"{SECRET} {SECRET} {SECRET} {SECRET}, not secret 1 or [SECRET_2]"


def test_what_only_looked_like_a_token_stays(run):
    model = scripted("Set secret_1 and email_1 to [SECRET_2].")
    question = f"Fill secret_1 and email_1 for anna@example.org, my password is {SECRET}"
    assert run(model, HumanMessage(question))["messages"][-1].text == f"Set secret_1 and email_1 to {SECRET}."


def test_signed_thinking_goes_back_unchanged_or_not_at_all(run):
    def thought(text):
        thinking = {"type": "thinking", "thinking": text, "signature": "c2lnbmVk"}
        return AIMessage([thinking, {"type": "text", "text": "Hello, [EMAIL_1]."}])

    first = run(scripted(thought("Greet [EMAIL_1]")), HumanMessage("I am anna@example.org", name="Anna"))
    assert first["messages"][-1].text == "Hello, anna@example.org."
    model = scripted("Bye.")
    run(model, *first["messages"], HumanMessage("Again"), thought("Ask bob@example.org"), HumanMessage("Bye"))
    speaker, own, _, foreign, _ = [one for one in model.prompts[0] if one.type != "system"]
    assert (speaker.name, own.content) == ("PERSON_1", thought("Greet [EMAIL_1]").content)
    assert [block["type"] for block in foreign.content] == ["text"]


def test_a_prompt_of_more_messages_than_one_request_takes_is_masked_whole(run):
    model = scripted("[EMAIL_1]")
    history = [kind("Write to anna@example.org") for _ in range(251) for kind in (AIMessage, HumanMessage)]
    assert run(model, *history)["messages"][-1].content == "anna@example.org"
    assert model.seen().count("[EMAIL_1]") == 502
