"""The weights in `ontology/fitted/`, which the `fit_` scripts write."""

from functools import cache
from typing import Any

import numpy as np
import orjson

from graphsvc.language.embeddings import Vectors
from graphsvc.system.resources import ONTOLOGY

FOLDER = ONTOLOGY / "fitted"


@cache
def fitted(name: str) -> dict[str, Any]:
    """Lists of numbers come as arrays."""
    document = orjson.loads((FOLDER / f"{name}.json").read_bytes())
    return {key: np.array(value, np.float32) if isinstance(value, list) else value for key, value in document.items()}


def logistic(scores: Vectors) -> Vectors:
    chances: Vectors = 1 / (1 + np.exp(-np.clip(scores, -30, 30)))
    return chances


def network_chances(features: Vectors, weights: dict[str, Any]) -> Vectors:
    """Of a network with one hidden layer."""
    hidden = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
    return logistic(hidden @ weights["output"] + weights["output_bias"])
