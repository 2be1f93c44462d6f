"""Embeddings that a workspace computes only once."""

from collections.abc import Sequence

import numpy as np

from graphsvc.language.embeddings import DIMENSIONS, REVISION, Vectors, embed
from graphsvc.language.placement import Embed
from graphsvc.system.cache import Cache
from graphsvc.system.workspace import Workspace


def cached_embedding(workspace: Workspace) -> Embed:
    known: dict[str, bytes] = {}

    def embed_once(texts: Sequence[str]) -> Vectors:
        if wanted := set(texts) - known.keys():
            cache = Cache(workspace.folder("cache") / f"vectors-{REVISION[:8]}.sqlite")
            known.update(cache.get(wanted))
            if new := sorted(wanted - known.keys()):
                computed = {text: vector.tobytes() for text, vector in zip(new, embed(new), strict=True)}
                cache.put(computed)
                known.update(computed)
        return np.frombuffer(bytearray().join(map(known.__getitem__, texts)), np.float32).reshape(-1, DIMENSIONS)

    return embed_once
