"""A build's reference vocabularies and its top. The workspace keeps copies, so a later build needs no option."""

from collections.abc import Sequence
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.glossary.settings import GlossarySettings
from graphsvc.system.files import read_bytes, write_if_changed
from graphsvc.system.workspace import Workspace

_UNITS = "top/units"


def with_kept_vocabularies(workspace: Workspace, settings: GlossarySettings) -> GlossarySettings:
    """Where the settings name none."""
    if settings.top_file and not settings.top_file.is_file():
        raise InputError(f"{settings.under}: no such file. --under takes a SKOS or CSV file, units or backbone.")
    top = "units" if (workspace.root / _UNITS).exists() else str(next(iter(_kept(workspace, "top")), "backbone"))
    kept = {"references": _kept(workspace, "references"), "under": top}
    return settings.model_copy(update={name: kept[name] for name in kept.keys() - settings.model_fields_set})


def keep_vocabularies(workspace: Workspace, settings: GlossarySettings) -> None:
    _keep(workspace, "references", settings.references)
    _keep(workspace, "top", [settings.top_file] if settings.top_file else [])
    if settings.under != "units":
        (workspace.root / _UNITS).unlink(missing_ok=True)
    else:
        write_if_changed(workspace.root / _UNITS, b"")


def _kept(workspace: Workspace, folder: str) -> tuple[Path, ...]:
    return tuple(sorted((workspace.root / folder).glob("*/[!.]*"), key=lambda path: int(path.parent.name)))


def _keep(workspace: Workspace, folder: str, files: Sequence[Path]) -> None:
    copies = {workspace.root / folder / str(number) / path.name: read_bytes(path) for number, path in enumerate(files)}
    for path, content in copies.items():
        write_if_changed(path, content)
    for path in set(_kept(workspace, folder)) - copies.keys():
        path.unlink()
