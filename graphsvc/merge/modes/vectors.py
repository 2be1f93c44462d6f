"""ESCO's embeddings, kept in the workspace."""

from collections.abc import Sequence

import numpy as np

from graphsvc.language.embeddings import DIMENSIONS, REVISION, Vectors, embed
from graphsvc.language.placement import Embed
from graphsvc.system.cache import Cache
from graphsvc.system.workspace import Workspace


def cached_embedding(workspace: Workspace) -> Embed:
    stored = Cache(workspace.folder("cache") / f"vectors-{REVISION[:8]}.sqlite")

    def embed_once(texts: Sequence[str]) -> Vectors:
        known = stored.get(texts)
        if new := sorted(set(texts) - known.keys()):
            stored.put(computed := dict(zip(new, map(np.ndarray.tobytes, embed(new)), strict=True)))
            known |= computed
        return np.frombuffer(bytearray().join(known[text] for text in texts), np.float32).reshape(-1, DIMENSIONS)

    return embed_once
