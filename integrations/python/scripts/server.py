import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


@contextmanager
def serving(folder: Path, **settings: str) -> Iterator[tuple[str, str]]:
    """Runs the checkout's server with no model, and gives its URL and root key."""
    key = f"root-{uuid4()}"
    env = {name: value for name, value in os.environ.items() if not name.startswith("MEMVEIL_")} | {
        "MEMVEIL_PORT": "0",
        "MEMVEIL_API_KEY": key,
        "MEMVEIL_DATA_DIR": str(folder / "data"),
        "MEMVEIL_TAGGER": "none",
        "MEMVEIL_EMBEDDER": "none",
        "MEMVEIL_OFFLINE": "1",
    }
    command = ["node", f"{os.environ['CHECKOUT']}/dist/cli/main.js", "serve", "--json"]
    with subprocess.Popen(command, cwd=folder, env=env | settings, stdout=subprocess.PIPE) as process:
        try:
            if not (line := process.stdout and process.stdout.readline()):
                raise RuntimeError("The server did not start. Build it first: npm run build")
            yield json.loads(line)["url"], key
        finally:
            process.terminate()
