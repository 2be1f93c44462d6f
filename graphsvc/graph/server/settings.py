"""The `[server]` table of `settings.toml`."""

import psutil
from pydantic import Field

from graphsvc.system.validation import Strict


class ServerSettings(Strict):
    heap_mb: int = Field(default_factory=lambda: max(2048, psutil.virtual_memory().total // 4 >> 20), ge=512)
    page_cache_mb: int = Field(256, ge=16)
    bolt_port: int | None = Field(None, ge=1, le=65535)
    http_port: int | None = Field(None, ge=1, le=65535)
    mirror: str | None = Field(None, pattern=r"^https?://")
    start_timeout_seconds: float = Field(300, gt=0)
