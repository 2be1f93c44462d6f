"""The reference vocabularies of a build. The workspace keeps a copy, so a later build needs no option."""

from collections.abc import Sequence
from pathlib import Path

from graphsvc.system.files import read_bytes, write_file
from graphsvc.system.workspace import Workspace

FOLDER = "references"


def kept_references(workspace: Workspace) -> tuple[Path, ...]:
    return tuple(sorted((workspace.root / FOLDER).glob("*/[!.]*"), key=lambda path: int(path.parent.name)))


def keep_references(workspace: Workspace, references: Sequence[Path]) -> None:
    copies = {
        workspace.root / FOLDER / str(number) / path.name: read_bytes(path) for number, path in enumerate(references)
    }
    for path, content in copies.items():
        if not path.exists() or read_bytes(path) != content:
            write_file(path, content)
    for path in set(kept_references(workspace)) - copies.keys():
        path.unlink()
