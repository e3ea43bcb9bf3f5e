import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import httpx
import pytest
from server import serving

from memveil import Memveil

# Before the frameworks are imported, which is when they read them. Nothing may leave this machine.
for name in list(os.environ):
    is_setting = name.startswith(("MEMVEIL_", "LANGCHAIN_", "LANGSMITH_", "OTEL_", "OPENAI_", "ANTHROPIC_"))
    if is_setting or name.lower().endswith("_proxy"):
        del os.environ[name]
os.environ |= {
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
}


class Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        self.server.respond(self)

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any

    def log_message(self, *_):
        pass


@contextmanager
def listening():
    """A loopback server that records its `requests`, and answers with its `respond`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as started:
        started.url, started.requests = f"http://127.0.0.1:{started.server_port}", []
        threading.Thread(target=started.serve_forever, args=(0.01,)).start()
        try:
            yield started
        finally:
            started.shutdown()


@pytest.fixture(scope="session")
def upstream():
    with listening() as started:
        yield started


@pytest.fixture(scope="session")
def server(tmp_path_factory, upstream):
    """The options that connect a client to a real server, with the root key."""
    providers = {
        "MEMVEIL_UPSTREAM_URL": f"{upstream.url}/v1",
        "MEMVEIL_UPSTREAM_API_KEY": "provider-key",
        "MEMVEIL_ANTHROPIC_URL": f"{upstream.url}/v1",
        "MEMVEIL_ANTHROPIC_API_KEY": "provider-key",
    }
    with serving(tmp_path_factory.mktemp("memveil"), **providers) as (url, key):
        yield {"url": url, "api_key": key}


@pytest.fixture(scope="session")
def memveil(server):
    with Memveil(**server) as client:
        yield client


@pytest.fixture(scope="session")
def agent_options(server, memveil):
    """A key that may read and write, and has one more scope."""

    def options(scope):
        key = memveil.keys.create(agent="python", scopes=["memory:read", "memory:write", scope])["key"]
        return server | {"api_key": key}

    return options


@pytest.fixture
def user():
    """An id that shows if it is not encoded on the way."""
    return f"Zoë/+ %41?{uuid4()}"


@pytest.fixture
def stored(memveil, user):
    return lambda: [(memory["role"], memory["text"]) for memory in memveil.memories.list(user_id=user)]


@pytest.fixture
def relay(server):
    """Stands before the server. Each request takes the next of `faults`: a word, a reply, or None."""
    closing = threading.Event()

    def respond(request):
        fault = started.faults.pop(0) if started.faults else None
        if fault == "hang":
            closing.wait()
        elif fault == "trickle":
            request.answer(200, {}, b"")
            while not closing.wait(0.02):
                request.connection.send(b" ")
        elif isinstance(fault, tuple):
            request.answer(*fault)
        else:
            url, headers = server["url"] + request.path, request.headers.items()
            reply = http.request(request.command, url, headers=headers, content=request.body)
            if fault != "lose":
                request.answer(reply.status_code, {}, reply.content)

    with httpx.Client() as http, listening() as started:
        started.faults, started.respond, started.handle_error = [], respond, lambda *_: None
        yield started
        closing.set()
