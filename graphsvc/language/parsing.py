"""spaCy's small English pipeline."""

import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.system.downloads import cache_folder, download

if TYPE_CHECKING:
    from spacy.language import Language

PARSER_VERSION = "en_core_web_sm-3.8.0"
_PACKAGE = f"spacy-model-{PARSER_VERSION}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


@cache
def english() -> "Language":
    import spacy

    folder = cache_folder() / PARSER_VERSION
    if not folder.exists():
        _install(folder)
    return spacy.load(folder)


def _install(folder: Path) -> None:
    from filelock import FileLock
    from rattler import Channel
    from rattler.package_streaming import extract

    url = f"{Channel('conda-forge').base_url}noarch/{_PACKAGE}"
    archive = download(url, _SHA256, folder.with_name(_PACKAGE), announce="spaCy's English model (13 MB)")
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        if not folder.exists():
            extract(archive, Path(scratch))
            next(Path(scratch).rglob("config.cfg")).parent.rename(folder)
