import json
import os
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

# Before the toolkit is imported, which is when it reads them. Nothing may leave this machine.
for name in list(os.environ):
    if name.startswith(("MEMVEIL_", "LANGCHAIN_", "LANGSMITH_", "OTEL_")) or name.lower().endswith("_proxy"):
        del os.environ[name]
os.environ |= {
    "NAT_TELEMETRY_ENABLED": "false",
    "LANGSMITH_TRACING": "false",
    "OTEL_SDK_DISABLED": "true",
    "PYTHON_DOTENV_DISABLED": "true",
}

from memveil_nat import MemveilConfig, MemveilEditor  # noqa: E402

MAIN = Path(__file__).parents[3] / "dist" / "cli" / "main.js"


@dataclass
class Server:
    url: str
    key: str

    def call(self, method: str, path: str, **options) -> dict:
        headers = {"Authorization": f"Bearer {self.key}"}
        return httpx.request(method, self.url + path, headers=headers, **options).raise_for_status().json()

    def memories(self, user: str) -> list[dict]:
        return self.call("GET", "/memories", params={"userId": user})["items"]

    def texts(self, user: str) -> list[str]:
        return [memory["text"] for memory in self.memories(user)]

    def key_with(self, *scopes: str) -> str:
        return self.call("POST", "/keys", json={"agent": "nat", "scopes": scopes})["key"]


@contextmanager
def serving(folder: Path, **settings: str) -> Iterator[Server]:
    assert MAIN.exists(), "Build the server first: npm run build"
    key = f"root-{uuid4()}"
    env = {
        "MEMVEIL_PORT": "0",
        "MEMVEIL_API_KEY": key,
        "MEMVEIL_DATA_DIR": str(folder / "data"),
        "MEMVEIL_TAGGER": "none",
        "MEMVEIL_EMBEDDER": "none",
        "MEMVEIL_OFFLINE": "1",
    }
    command = ["node", MAIN, "serve", "--json"]
    with subprocess.Popen(
        command, cwd=folder, env=os.environ | env | settings, stdout=subprocess.PIPE
    ) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], key)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("memveil")) as started:
        yield started


@pytest.fixture
def degraded_server(tmp_path, proxy):
    """A server whose embedder is down."""
    proxy.faults = [(503, {}, b"")] * 1000
    with serving(tmp_path, MEMVEIL_EMBEDDER="openai", MEMVEIL_EMBEDDER_URL=f"{proxy.url}/v1") as started:
        yield started


@pytest.fixture
def user():
    """An id that shows if it is not encoded on the way."""
    return f"Zoë/+ %41?{uuid4()}"


@pytest.fixture
async def connect(server):
    async with AsyncExitStack() as stack:

        async def connect(**settings) -> MemveilEditor:
            config = MemveilConfig(**{"url": server.url, "api_key": server.key} | settings)
            return await stack.enter_async_context(aclosing(MemveilEditor(config)))

        yield connect


@pytest.fixture
async def editor(connect):
    return await connect()


@pytest.fixture
def closed_url():
    """A port that refuses connections, and is held so that nothing else takes it."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


class Proxy(ThreadingHTTPServer):
    """Stands before the server. Each request takes the next of `faults`: "lose", "hang", or a reply."""

    def __init__(self, target: str):
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = target
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults = []
        self.requests = []
        self.closing = threading.Event()


class Relay(BaseHTTPRequestHandler):
    def relay(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        proxy.requests.append((self.path, self.headers))
        fault = proxy.faults.pop(0) if proxy.faults else None
        if fault == "hang":
            proxy.closing.wait()
        elif isinstance(fault, tuple):
            self.answer(*fault)
        else:
            url = proxy.target + self.path
            reply = httpx.request(self.command, url, headers=self.headers.items(), content=body)
            if fault != "lose":
                self.answer(reply.status_code, {}, reply.content)

    def answer(self, status, headers, body):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_DELETE = relay

    def log_message(self, *_):
        pass


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as started:
        threading.Thread(target=started.serve_forever, args=(0.01,)).start()
        yield started
        started.closing.set()
        started.shutdown()
