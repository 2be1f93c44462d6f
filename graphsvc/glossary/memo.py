"""Results of pure functions, kept in the workspace so that a rebuild computes only what is new."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVar

from pydantic import TypeAdapter

from graphsvc.system.cache import Cache
from graphsvc.system.ids import content_id
from graphsvc.system.resources import product_digest
from graphsvc.system.workspace import Workspace

Given = TypeVar("Given")
Result = TypeVar("Result")


class Memo:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def cache(self) -> Cache:
        """One file for each version of the product."""
        folder = self._workspace.folder("cache")
        path = folder / f"results-{product_digest()}.sqlite"
        for outdated in set(folder.glob("results-*.sqlite")) - {path}:
            outdated.unlink(missing_ok=True)
        return Cache(path)

    def each(
        self,
        name: str,
        compute: Callable[[list[Given]], Sequence[Result]],
        inputs: Sequence[Given],
        form: TypeAdapter[Result],
    ) -> list[Result]:
        """`compute(inputs)`, where each result depends on its own input alone."""
        keys = [content_id(name, given) for given in inputs]
        stored = self.cache.get(keys) if keys else {}
        if new := {key: given for key, given in zip(keys, inputs, strict=True) if key not in stored}:
            computed = dict(zip(new, map(form.dump_json, compute(list(new.values()))), strict=True))
            self.cache.put(computed)
            stored |= computed
        return [form.validate_json(stored[key]) for key in keys]
