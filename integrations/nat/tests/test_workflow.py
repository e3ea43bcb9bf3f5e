"""The README's workflow in the real toolkit, which finds the provider by its entry point."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from nat.data_models.api_server import ChatRequest, ChatResponse
from nat.data_models.config import Config
from nat.plugin_api import Builder, FunctionBaseConfig, FunctionInfo, FunctionRef, register_function
from nat.runtime.loader import load_config, load_workflow

from memveil_nat import MemveilConfig

[EXAMPLE] = re.findall(
    r"```yaml\n(.*?)```", (Path(__file__).parents[1] / "README.md").read_text("utf8"), re.DOTALL
)

prompts: list[list[tuple[str, str]]] = []


class RecorderConfig(FunctionBaseConfig, name="recorder"):
    """The test LLM ignores its prompt, so this notes it on the way there."""

    inner: FunctionRef


@register_function(config_type=RecorderConfig)
async def recorder(config: RecorderConfig, builder: Builder):
    assistant = await builder.get_function(config.inner)

    async def record(request: ChatRequest) -> ChatResponse:
        prompts.append([(message.role.value, message.content) for message in request.messages])
        return await assistant.ainvoke(request)

    yield FunctionInfo.from_fn(record)


@pytest.fixture
def example(server, monkeypatch):
    monkeypatch.setenv("MEMVEIL_URL", server.url)
    monkeypatch.setenv("MEMVEIL_API_KEY", server.key_with("memory:read", "memory:write"))
    config = yaml.safe_load(EXAMPLE)
    config["llms"]["model"] = {"_type": "nat_test_llm", "response_seq": ["Noted.", "Here you are."]}
    return config


@pytest.fixture
def save(tmp_path):
    def save(config: dict) -> Path:
        path = tmp_path / "workflow.yml"
        path.write_text(yaml.safe_dump(config))
        return path

    return save


@pytest.fixture
def recorded(example):
    prompts.clear()
    example["functions"]["recorder"] = {"_type": "recorder", "inner": "assistant"}
    example["workflow"]["inner_agent_name"] = "recorder"
    return example


async def turn(workflow, user: str, text: str, conversation: str | None = None) -> str:
    async with (
        workflow.session(user_id=user, conversation_id=conversation) as session,
        session.run(text) as run,
    ):
        return await run.result(to_type=str)


def test_the_readme_example_loads_as_it_is(tmp_path):
    path = tmp_path / "workflow.yml"
    path.write_text(EXAMPLE)
    assert load_config(path).memory == {"long_term": MemveilConfig(url="http://127.0.0.1:7700")}


async def test_a_second_turn_receives_the_first_masked_and_another_user_does_not(
    recorded, save, server, user
):
    told = "My router is a Fritzbox, send its manual to anna@example.org"
    asked = "What did I tell you about my router?"
    async with load_workflow(save(recorded)) as workflow:
        assert await turn(workflow, user, told) == "Noted."
        assert await turn(workflow, user, asked) == "Here you are."
        await turn(workflow, f"other {user}", asked)

    first, [(role, memory), question], others = prompts
    assert first == [("user", told)]
    assert role == "system"
    assert 'user: "My router is a Fritzbox, send its manual to [EMAIL_1]"' in memory
    assert "anna@example.org" not in memory
    assert question == ("user", asked)
    assert others == [("user", asked)]
    assert [(memory["role"], memory["text"]) for memory in server.memories(user)] == [
        ("user", "My router is a Fritzbox, send its manual to [EMAIL_1]"),
        ("assistant", "Noted."),
        ("user", asked),
        ("assistant", "Here you are."),
    ]


async def test_a_conversation_is_a_session_and_goes_on_unstored_once_erased(
    recorded, save, server, user, caplog
):
    async with load_workflow(save(recorded)) as workflow:
        await turn(workflow, user, "The router blinks red", "chat-7")
        await turn(workflow, user, "Thanks!", "chat-7")
        assert "The router blinks red" in prompts[1][0][1]
        assert {memory["sessionId"] for memory in server.memories(user)} == {"chat-7"}

        server.call("POST", "/erasures", json={"userId": user})
        assert await turn(workflow, user, "What about my router?", "chat-7") == "Noted."

    assert prompts[2] == [("user", "What about my router?")]
    assert server.texts(user) == []
    assert "this conversation was erased" in caplog.text


async def test_an_empty_answer_of_the_model_does_not_fail_the_turn(example, save, server, user):
    example["llms"]["model"]["response_seq"] = [""]
    async with load_workflow(save(example)) as workflow:
        assert await turn(workflow, user, "The router blinks red") == ""
    assert server.texts(user) == ["The router blinks red"]


async def test_with_the_server_down_the_turn_fails_and_the_model_is_not_asked(
    recorded, save, closed_url, user
):
    recorded["memory"]["long_term"] |= {"url": closed_url, "retries": 0}
    recorded["workflow"]["verbose"] = True
    async with load_workflow(save(recorded)) as workflow:
        answer = await turn(workflow, user, "What about my router?")
    assert answer.startswith(f"memveil: POST {closed_url}/recall failed: ConnectError")
    assert prompts == []


async def test_a_workflow_without_a_key_does_not_start(example, save, monkeypatch):
    monkeypatch.delenv("MEMVEIL_API_KEY")
    with pytest.raises(ValueError, match="set MEMVEIL_API_KEY"):
        async with load_workflow(save(example)):
            pass


async def test_the_memory_tools_add_get_and_delete(example, save, server, user):
    example["memory"]["long_term"]["api_key"] = server.key_with("memory:read", "memory:write", "erase")
    for tool in ("add_memory", "get_memory", "delete_memory"):
        example["functions"][tool] = {"_type": tool, "memory": "long_term", "user_id": user}

    async with load_workflow(save(example)) as workflow:

        async def call(tool, **arguments):
            function = await workflow.shared_builder.get_function(tool)
            return await function.ainvoke(function.input_schema(**arguments))

        await call("add_memory", memory="My router is a Fritzbox")
        assert server.texts(user) == ["My router is a Fritzbox"]
        [item] = json.loads((await call("get_memory", query="my router", top_k=500)).partition("\n")[2])
        assert 'user device: "Fritzbox"' in item["memory"]
        await call("delete_memory")
        assert server.texts(user) == []


def test_a_key_survives_the_copy_that_nat_serve_makes_of_the_configuration(example, save):
    example["memory"]["long_term"]["api_key"] = "hush-hush"
    config = load_config(save(example))
    copy = Config(**config.model_dump(mode="json", by_alias=True, round_trip=True))
    assert copy.memory["long_term"].checked_key() == "hush-hush"
    assert "hush" not in repr(config)


def test_nat_run_remembers_and_its_debug_log_has_no_key(example, save, server, tmp_path):
    example["memory"]["long_term"]["api_key"] = server.key
    command = [Path(sys.executable).with_name("nat"), "--log-level", "DEBUG", "run"]
    command += ["--config_file", save(example), "--user_id", "u-42", "--input", "I live in Lyon"]
    output = subprocess.check_output(command, cwd=tmp_path, stderr=subprocess.STDOUT, text=True)
    assert server.texts("u-42") == ["I live in Lyon", "Noted."]
    assert "DEBUG" in output
    assert server.key not in output
