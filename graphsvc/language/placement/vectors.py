"""Embeddings that are computed only once: the backbone's for all workspaces, and the rest for each."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from graphsvc.language.embeddings import DIMENSIONS, REVISION, Vectors, embed
from graphsvc.language.placement.bridge import landmarks
from graphsvc.language.placement.meaning import Embed, plain
from graphsvc.system.cache import Cache
from graphsvc.system.downloads import cache_folder
from graphsvc.system.workspace import Workspace


def cached_embedding(workspace: Workspace) -> Embed:
    known: dict[str, bytes] = {}

    def embed_once(texts: Sequence[str]) -> Vectors:
        if wanted := set(texts) - known.keys():
            known.update(_through_cache(wanted & _backbone_texts(), cache_folder()))
            known.update(_through_cache(wanted - _backbone_texts(), workspace.folder("cache")))
        return np.frombuffer(bytearray().join(map(known.__getitem__, texts)), np.float32).reshape(-1, DIMENSIONS)

    return embed_once


def _through_cache(texts: set[str], folder: Path) -> dict[str, bytes]:
    if not texts:
        return {}
    folder.mkdir(parents=True, exist_ok=True)
    stored = Cache(folder / f"vectors-{REVISION[:8]}.sqlite")
    vectors = stored.get(texts)
    if new := sorted(texts - vectors.keys()):
        computed = {text: vector.tobytes() for text, vector in zip(new, embed(new), strict=True)}
        stored.put(computed)
        vectors |= computed
    return vectors


@cache
def _backbone_texts() -> frozenset[str]:
    return frozenset(plain(entry.label) for entry in landmarks())
