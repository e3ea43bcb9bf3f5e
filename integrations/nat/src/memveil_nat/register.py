"""The entry point that the toolkit loads, which makes `_type: memveil` known."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from nat.plugin_api import Builder, MemoryEditor, register_memory

from .config import MemveilConfig
from .editor import MemveilEditor


# The toolkit leaves this decorator without a return type.
@register_memory(config_type=MemveilConfig)  # type: ignore[untyped-decorator]
async def memveil_memory(config: MemveilConfig, builder: Builder) -> AsyncIterator[MemoryEditor]:
    async with aclosing(MemveilEditor(config)) as editor:
        yield editor
