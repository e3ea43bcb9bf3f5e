"""memveil as a memory provider for the NVIDIA NeMo Agent Toolkit."""

from .config import MemveilConfig
from .editor import MemveilEditor
from .errors import MemveilError

__all__ = ["MemveilConfig", "MemveilEditor", "MemveilError"]
