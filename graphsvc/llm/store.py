"""What a workspace remembers of its models."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from graphsvc.system.cache import Cache
from graphsvc.system.workspace import Workspace


@dataclass(frozen=True)
class Store:
    """JSON by key. Reading makes no file, so a dry run leaves no trace."""

    workspace: Workspace
    name: str

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        path = self.workspace.root / "model" / f"{self.name}.sqlite"
        return {key: orjson.loads(value) for key, value in Cache(path).get(keys).items()} if path.exists() else {}

    def put(self, entries: Mapping[str, object]) -> None:
        if entries:
            cache = Cache(self.workspace.folder("model") / f"{self.name}.sqlite")
            cache.put({key: orjson.dumps(value) for key, value in entries.items()})
