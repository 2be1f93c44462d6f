"""A release: the glossary, its report and the signed manifest, in one folder."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import orjson

from graphsvc.errors import InputError
from graphsvc.publish.addresses import namespace
from graphsvc.publish.manifest import MANIFEST, SIGNATURE, manifest_of, publishable, timeless
from graphsvc.publish.report.page import report_page
from graphsvc.publish.scheme import GLOSSARY_FILE, Doubt, Scheme, StageCount
from graphsvc.publish.signing import signing_key
from graphsvc.publish.triples import describe
from graphsvc.publish.turtle import turtle
from graphsvc.publish.verification import verify_release
from graphsvc.system.files import read_bytes, replacing
from graphsvc.system.workspace import Workspace

REPORT_FILE = "report.html"


def write_release(
    folder: Path | str,
    scheme: Scheme,
    *,
    counts: Sequence[StageCount],
    doubts: Sequence[Doubt],
    run: Mapping[str, object],
    workspace: Workspace | Path | str | None,
) -> list[Path]:
    """The release's files. Where the folder already holds this release, none of them is touched."""
    folder = Path(folder)
    key = signing_key(Workspace.at(workspace))
    record = publishable(run)
    files = {
        GLOSSARY_FILE: "".join(turtle(describe(scheme), namespace(scheme.base_iri))).encode(),
        REPORT_FILE: report_page(scheme, counts, doubts, timeless(record)),
    }
    manifest = manifest_of(scheme, counts, record, files, key.public_key().public_bytes_raw())
    signed = orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    files |= {SIGNATURE: key.sign(signed), MANIFEST: signed}
    if not _already_holds(folder, manifest):
        _write_together(folder, files)
    return [folder / name for name in files]


def _already_holds(folder: Path, manifest: dict[str, Any]) -> bool:
    try:
        earlier = orjson.loads(read_bytes(folder / MANIFEST))
        return timeless(earlier) == timeless(manifest) and not verify_release(folder).faults
    except (InputError, orjson.JSONDecodeError):
        return False


def _write_together(folder: Path, files: Mapping[str, bytes]) -> None:
    """All are on disk before the first takes its name. They take their names in the order given."""
    with ExitStack() as stack:
        for name in reversed(list(files)):
            abandoned = list(folder.glob(f".{name}.*.partial"))  # By a killed build.
            file = stack.enter_context(replacing(folder / name))
            for path in abandoned:
                path.unlink(missing_ok=True)
            file.write(files[name])
            file.flush()
            os.fsync(file.fileno())
