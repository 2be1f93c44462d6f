"""The real embedding, computed once a test run: each placer would otherwise embed the backbone again."""

import numpy as np

from graphsvc.language.embeddings import DIMENSIONS, embed

_known = {}


def embed_once(texts):
    new = sorted(set(texts) - _known.keys())
    _known.update(zip(new, embed(new), strict=True))
    return np.array([_known[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)
