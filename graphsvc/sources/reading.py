"""Every kind of source as one stream of pages."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.sources.folders import list_file, list_folder
from graphsvc.sources.identity import distinct
from graphsvc.sources.listing import Listing
from graphsvc.sources.page import Page, SetAside
from graphsvc.system.workspace import Workspace


def read_sources(
    sources: str | Path | Iterable[str | Path],
    workspace: Workspace | Path | str | None = None,
    *,
    offline: bool = False,
    max_pages: int | None = None,
) -> Iterator[Page | SetAside]:
    """The sources' pages in order of institution and file, each read when it is asked for."""
    names = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    entries: list[Listing | SetAside] = []
    for name in names:
        path = Path(name).expanduser().resolve()
        if not path.exists():
            raise InputError(f"{name}: no such file or folder.")
        found = list(list_folder(path)) if path.is_dir() else [list_file(path)]
        if not any(isinstance(entry, Listing) for entry in found):
            raise InputError(f"{name}: has no pages.")
        entries += found
    kept = [*distinct(e for e in entries if isinstance(e, Listing)), *{e for e in entries if isinstance(e, SetAside)}]
    kept.sort(key=lambda e: (e.institution, e.file, e.url if isinstance(e, Listing) else e.reason))
    return (entry.read() if isinstance(entry, Listing) else entry for entry in kept)
