"""Fits the weights of `graphsvc link`: the ranking to authors' own cross-references, and chances to labelled links.

Usage: python scripts/fit_links.py BOOK...

A book is a folder. `chunks.jsonl` has its passages, without the references. `links.csv` has a row for each reference:
the id of the `later` passage, and the ids of the `earlier` ones under the heading that it names, joined by `|`.
`labels.csv`, if there is one, has `later`, `earlier` and `useful` (1 or 0) for some candidates.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from graphsvc.language.fitted import FOLDER
from graphsvc.links.index import Index
from graphsvc.links.outline import distant_before
from graphsvc.links.ranking import SHORTLIST, Block, Book, Weights, weighted
from graphsvc.links.reading import read_book
from graphsvc.system.tables import read_table

PENALTY = 0.002
MOST_REFERENCES = 60  # A book with more counts as much as one with so many.


class Labelled:
    def __init__(self, folder: Path) -> None:
        passages = read_book([folder / "chunks.jsonl"]).passages
        self.book = Book(Index(passages), distant_before(passages, None), SHORTLIST)
        places = {str(passage.id): place for place, passage in enumerate(passages)}
        references = read_table(folder / "links.csv", ("later", "earlier"))
        laters = np.array([places[row["later"]] for row in references])
        named = [[places[each] for each in row["earlier"].split("|")] for row in references]
        hits = np.array(list(map(np.isin, self.book.earlier[laters], named))) & (self.book.likeness[laters] > 0)
        self.block, self.hits = Block(self.book, laters[hits.any(axis=1)]), hits[hits.any(axis=1)]
        self.share = min(len(self.hits), MOST_REFERENCES)
        file = folder / "labels.csv"
        labels = read_table(file, ("later", "earlier", "useful")) if file.exists() else []
        self.useful = {(places[row["later"]], places[row["earlier"]]): int(row["useful"]) for row in labels}

    def surprise(self, weights: Weights) -> float:
        """Of the references, among each passage's shortlist."""
        scores = self.block.scores(self.book.told(weights), weights)[0].astype(float)
        return float(np.mean(logsumexp(scores, axis=1) - logsumexp(scores, axis=1, b=self.hits)))

    def examples(self, weights: Weights) -> Iterator[dict[str, float]]:
        told = self.book.told(weights)
        for block in self.book.blocks():
            later, earlier, _, _, signs = block.best(told, weights, SHORTLIST)
            for row, pair in enumerate(zip(later.tolist(), earlier.tolist(), strict=True)):
                if pair in self.useful:
                    own = {name: float(np.broadcast_to(values, len(later))[row]) for name, values in signs.items()}
                    yield own | {"useful": self.useful[pair]}


def least(loss: Callable[[Weights], float], start: float) -> dict[str, float]:
    names: defaultdict[str, float] = defaultdict(float)
    loss(names)  # It looks up each weight that it needs.

    def penalised(values: Any) -> float:
        return loss(dict(zip(names, values, strict=True))) + PENALTY * float(values @ values)

    best = minimize(penalised, np.full(len(names), start), method="BFGS", options={"eps": 1e-3, "gtol": 2e-3})
    return dict(zip(names, best.x.round(2).tolist(), strict=True))


def fit_ranking(books: list[Labelled]) -> dict[str, float]:
    shares = [book.share for book in books]
    return least(lambda weights: float(np.average([book.surprise(weights) for book in books], weights=shares)), 0.2)


def fit_chances(books: list[Labelled], ranking: Weights) -> dict[str, float]:
    rows = [row for book in books for row in book.examples(ranking)]
    signs = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    against = 1 - 2 * signs.pop("useful")
    return least(lambda weights: float(np.logaddexp(0, against * weighted(signs, weights)).mean()), 0)


if __name__ == "__main__":
    labelled = [Labelled(Path(folder)) for folder in sys.argv[1:]]
    fitted = fit_ranking(labelled)
    for name, weights in (("links", fitted), ("link-chances", fit_chances(labelled, fitted))):
        (FOLDER / f"{name}.json").write_text(json.dumps(weights, indent=1) + "\n")
