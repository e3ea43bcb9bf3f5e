"""The client of memveil, long-term memory for AI agents that masks personal data."""

from ._client import AsyncMemveil, Memveil
from ._errors import MemveilError
from ._listing import AsyncListing, Listing, Page
from ._replies import Report

__all__ = ["AsyncListing", "AsyncMemveil", "Listing", "Memveil", "MemveilError", "Page", "Report"]
