import os
import re
from typing import Any

import httpx
from nat.plugin_api import MemoryBaseConfig, OptionalSecretStr
from pydantic import ConfigDict, Field, SecretStr, model_validator


class MemveilConfig(MemoryBaseConfig, name="memveil"):
    """Long-term memory in a memveil server, which masks personal data and can prove that it forgot."""

    model_config = ConfigDict(extra="forbid")

    url: str = Field(default="http://127.0.0.1:7700", description="Where the server listens.")
    # `nat serve` hands its workers the configuration as a file, where a plain SecretStr would be asterisks.
    api_key: OptionalSecretStr = Field(
        default=None, description="An API key or a JWT. The default is the variable MEMVEIL_API_KEY."
    )
    timeout: float = Field(
        default=10, gt=0, allow_inf_nan=False, description="Seconds for a request, with all of its retries."
    )
    retries: int = Field(default=2, ge=0, le=10, description="How often a failed request is sent again.")

    @model_validator(mode="before")
    @classmethod
    def _hide_secrets(cls, settings: Any) -> Any:
        """Pydantic quotes a value that it refuses, and that may be the key under a misspelt name."""
        if not isinstance(settings, dict):
            return settings
        shown = {"_type", *cls.model_fields} - {"api_key"}
        return {
            name: value
            if name in shown or value is None or isinstance(value, SecretStr)
            else SecretStr(str(value))
            for name, value in settings.items()
        }

    # These two are not validators, whose errors would quote the value.

    def checked_url(self) -> httpx.URL:
        try:
            url = httpx.URL(self.url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise ValueError("memveil: `url` must be an address such as http://127.0.0.1:7700.")
        if url.userinfo or url.query or url.fragment:
            raise ValueError("memveil: `url` must hold no credentials, query or fragment.")
        return url

    def checked_key(self) -> str:
        """Read this late so that a key from the environment is in no dump of the configuration."""
        # An empty `api_key` is an unset ${VARIABLE}. Falling back could hand the agent the root key.
        key = os.getenv("MEMVEIL_API_KEY", "") if self.api_key is None else self.api_key.get_secret_value()
        key = key.strip()
        if not key:
            cause = "set MEMVEIL_API_KEY or `api_key`" if self.api_key is None else "`api_key` is empty"
            raise ValueError(f"memveil has no key: {cause}.")
        if not re.fullmatch(r"[!-~]+", key):
            raise ValueError("memveil: the key must be printable ASCII with no spaces.")
        return key
