import ast
import asyncio
import copy
import json
import os
import runpy
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest
from agents import Agent
from agents.testing import ScriptedModel, assistant_message
from generate import generate, snake
from langchain_core.language_models import FakeListChatModel
from routes import METHODS

import memveil

PACKAGE = Path(memveil.__file__).parent


def meaning(source):
    """The code without its layout, comments and docstrings, so that new wording in the API fails nothing."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    return ast.unparse(tree)


def check_in_step(document):
    for name, source in generate(document).items():
        assert meaning((PACKAGE / name).read_text("utf-8")) == meaning(source), "Run: check --generate"


@pytest.fixture(scope="module")
def document(server):
    return httpx.get(f"{server['url']}/openapi.json").json()


def test_the_installed_wheel_is_what_is_tested():
    assert PACKAGE.parent == Path(sysconfig.get_path("purelib"))
    assert not PACKAGE.is_relative_to(os.environ["CHECKOUT"])
    assert (PACKAGE / "py.typed").exists()


def test_the_client_loads_no_framework():
    code = "import sys, memveil; print({'pydantic', 'langgraph', 'langchain', 'agents'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_client_is_in_step_with_the_openapi_document(document):
    check_in_step(document)


def fields(part):
    return part["content"]["application/json"]["schema"]["properties"]


@pytest.mark.parametrize(
    "change",
    [
        lambda paths: paths.update({"/new": paths["/me"]}),
        lambda paths: paths.pop("/me"),
        lambda paths: fields(paths["/unmask"]["post"]["requestBody"]).update(new={"type": "string"}),
        lambda paths: fields(paths["/unmask"]["post"]["requestBody"]).pop("team"),
        lambda paths: fields(paths["/me"]["get"]["responses"]["200"]).update(new={"type": "string"}),
        lambda paths: fields(paths["/recall"]["post"]["responses"]["200"])["route"]["properties"].pop(
            "intent"
        ),
        lambda paths: paths["/keys"]["get"]["parameters"].pop(),
    ],
)
def test_a_route_or_field_that_is_added_or_removed_is_noticed(document, change):
    changed = copy.deepcopy(document)
    change(changed["paths"])
    with pytest.raises(
        (AssertionError, ValueError), match=r"check --generate|routes.py and the server differ"
    ):
        check_in_step(changed)


def test_the_methods_are_those_of_the_typescript_client():
    code = """
        const { Memveil } = await import(`${process.env.CHECKOUT}/dist/client/index.js`);
        const { api, ...members } = new Memveil({ apiKey: 'key' });
        console.log(JSON.stringify(Object.entries(members).flatMap(([name, member]) =>
          typeof member === 'function' ? name : Object.keys(member).map((inner) => `${name}.${inner}`))));
    """
    names = json.loads(subprocess.check_output(["node", "--input-type=module", "-e", code]))
    assert sorted(map(snake, names)) == sorted(method.name for method in METHODS)


def test_the_readmes_examples_run(server, monkeypatch, capsys):
    monkeypatch.setenv("MEMVEIL_URL", server["url"])
    monkeypatch.setenv("MEMVEIL_API_KEY", server["api_key"])
    _, middleware, _, session = (runpy.run_path(str(path)) for path in sorted(Path("examples").glob("*.py")))
    printed = capsys.readouterr().out
    assert "Send invoices to [EMAIL_1]" in printed
    assert "{'text': 'Anna likes pizza'}" in printed

    model = FakeListChatModel(responses=["To [EMAIL_1]."])
    assert middleware["answer"](model, "Where do invoices go?") == "To anna@example.org."
    agent = Agent(name="helper", model=ScriptedModel([[assistant_message("Hello.")]]))
    assert asyncio.run(session["answer"](agent, "Hi")) == "Hello."
