"""Placing labels under a vocabulary, with a language model for the doubtful ones."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.errors import InputError
from graphsvc.language.embeddings import Embed, cached_embedding, embed
from graphsvc.language.placement import Placement, Placer
from graphsvc.sources.vocabularies.labels import read_labels
from graphsvc.sources.vocabularies.reading import read_vocabulary
from graphsvc.system.downloads import cache_folder

if TYPE_CHECKING:
    from graphsvc.llm import Model

# The right parent is nearly always among so many.
OFFERED = 12


def place(
    path: str | Path,
    under: str | Path,
    *,
    level: int | None = None,
    top: int = 1,
    allow_remote_context: bool = False,
    model: "Model | None" = None,
) -> dict[str, list[Placement]]:
    """The `top` best parents in the vocabulary `under` for each distinct label of a file, the best first."""
    if top < 1:
        raise InputError(f"At least one parent must be asked for, not {top}.")
    labels = list(dict.fromkeys(read_labels(path)))
    vocabulary = read_vocabulary(under, allow_remote_context)
    try:
        placer = Placer(vocabulary, level, vocabulary_embedding(), embed_labels=embed)
    except InputError as error:
        raise InputError(f"{under}: {error}") from error
    if model is None:
        return dict(zip(labels, placer.rank(labels, top=top), strict=True))
    from graphsvc.glossary.judges.parents import reranked

    ranks = reranked(placer.rank(labels, top=max(top, OFFERED)), labels, None, placer.vocabulary, model)
    return {label: rank[:top] for label, rank in zip(labels, ranks, strict=True)}


def vocabulary_embedding() -> Embed:
    """A vocabulary is used again and again, and a large one takes half a minute, so its vectors are kept."""
    folder = cache_folder()
    return cached_embedding(folder / "vocabularies" / "cache") if os.access(folder, os.W_OK) else embed
