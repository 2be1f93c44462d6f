"""Which distant passages each passage most likely builds on, and in which of its sentences.

An author refers back in one sentence. So each sentence is matched with each shortlisted passage, by the terms that
they share, and a passage's score is the logarithm of the sum. `scripts/fit_links.py` fits the weights.
"""

from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphsvc.language.fitted import fitted, logistic
from graphsvc.language.neighbours import Scores, earlier_neighbours
from graphsvc.links.index import CODE, NAME, PAIR, Index, summed
from graphsvc.links.outline import Numbers, chapter_previews, explains, is_exercise

SHORTLIST = 30
_SAME_SECTION = 1  # Taken from a score for each better candidate in its section.
_BLOCK = 768  # Sentences that are scored at a time.
# A small book and a short passage are treated as parts of larger ones, so that one shared word proves little.
_UNSEEN_PASSAGES, _UNSEEN_WEIGHT = 20, 100

Features = dict[str, Any]
Weights = Mapping[str, float]


class Candidate(NamedTuple):
    later: int
    earlier: int
    chance: float  # That a reader finds the link useful.
    sentence: int  # The one that draws most on the earlier passage.
    terms: list[int]  # What that sentence shares with it, the weightiest first.


def candidates(index: Index, distant: Numbers, count: int) -> Iterator[Candidate]:
    """For each passage in turn, the best first."""
    book, weights = Book(index, distant, max(count, SHORTLIST)), fitted("links")
    told = book.told(weights)
    for block in book.blocks():
        later, earlier, sentences, shared, signs = block.best(told, weights, count)
        order = np.lexsort((-shared.data, _rows(shared)))
        columns = shared.indices[order].tolist()
        terms = (columns[start:stop] for start, stop in pairwise(shared.indptr.tolist()))
        parts = later, earlier, logistic(weighted(signs, fitted("link-chances"))), sentences
        yield from map(Candidate._make, zip(*(part.tolist() for part in parts), terms, strict=True))


class Book:
    """What each passage tells, and a shortlist for each by TF-IDF."""

    def __init__(self, index: Index, distant: Numbers, count: int) -> None:
        self.index, self.distant, size = index, distant, len(distant)
        text = summed(index.said, index.starts)
        told = text + 3 * index.title + 2 * index.emphasis
        is_name = index.kinds == NAME
        holders = (told + index.claims).tocsc()
        spread = np.diff(holders.indptr)
        self.holdings = _rows(holders) * size + holders.indices  # Sorted by term, then passage.
        self.first_holdings = holders.indptr
        self._idf = np.log((size + _UNSEEN_PASSAGES) / np.maximum(spread, 1), dtype=np.float32) * ~is_name
        self.rarity = (1 - np.log(np.maximum(spread, 1)) / np.log(size + _UNSEEN_PASSAGES)).astype(np.float32)

        def unit(counts: csr_array) -> csr_array:
            rows = _scaled(counts, np.log1p(counts.data) * self._idf[counts.indices])
            rows.data /= np.repeat(np.sqrt(rows.power(2).sum(axis=1) + _UNSEEN_WEIGHT), np.diff(rows.indptr))
            return _scaled(rows, rows.data * (spread > 1)[rows.indices])

        claims = _scaled(index.claims, index.claims.data * self.rarity[index.claims.indices])
        offered = unit(told) + unit(index.title.sign()) / 2 + claims
        asking = unit(summed(index.said, index.starts, 1 + 4 * index.recalls + 2 * index.hints))
        asking += _scaled(text, is_name[text.indices] / 20)

        def likeness(start: int, stop: int) -> Scores:
            scores = (offered[:stop] @ asking[start:stop].T.tocsr()).toarray().T
            return np.ascontiguousarray(scores * (np.arange(stop) < distant[start:stop, None]))

        found = np.fromiter(chain.from_iterable(earlier_neighbours(size, likeness, count, 0)), float).reshape(-1, 3)
        later = found[:, 0].astype(np.intp)
        places = later, np.arange(len(later)) - np.searchsorted(later, later)
        self.earlier, self.likeness = np.zeros((size, count), np.intp), np.zeros((size, count), np.float32)
        self.earlier[places], self.likeness[places] = found[:, 1], found[:, 2]

        # A name is told only where it is a subject.
        self._told = cells = _scaled(told, (~is_name & (spread > 1))[told.indices]) + index.claims
        cells.sort_indices()
        rows, columns = _rows(cells), cells.indices
        sections = summed(told, np.flatnonzero(np.diff(index.sections, prepend=-1, append=-1)))
        self._of_told = {
            "uses in the passage": np.log1p(_at(text, rows, columns)),
            "uses in the section": np.log1p(_at(sections, index.sections[rows], columns)),
            "in the heading": _at(index.heading, rows, columns) > 0,
            "first use": holders.indices[holders.indptr[columns]] == rows,
        }
        self.of_earlier = {
            "length": np.log(text.sum(axis=1) + 20),
            "section's length": np.log(np.bincount(index.sections))[index.sections],
            "exercise": np.array(list(map(is_exercise, index.passages))),
            "opens a chapter": np.isin(np.arange(size), list(chapter_previews(index.passages))),
        }
        self.explains = np.array(list(map(explains, index.passages)))

    def told(self, weights: Weights) -> csr_array:
        return _scaled(self._told, np.exp(weighted(self._of_told, weights)))

    def blocks(self) -> Iterator["Block"]:
        laters = np.flatnonzero(self.likeness[:, 0])
        cuts = np.flatnonzero(np.diff((self.index.starts[laters] + 8 * laters) // _BLOCK)) + 1
        return (Block(self, part) for part in np.split(laters, cuts) if len(part))


class Block:
    """Some later passages. Its tables have a row for each, or for each sentence, and a column for each candidate."""

    def __init__(self, book: Book, laters: Numbers) -> None:
        self._book, index = book, book.index
        self.laters, self.earlier, self._likeness = laters, book.earlier[laters], book.likeness[laters]
        sizes = index.starts[laters + 1] - index.starts[laters]
        self._owners, self._firsts = np.repeat(np.arange(len(laters)), sizes), np.cumsum(sizes) - sizes
        self._sentences = (index.starts[laters] - self._firsts)[self._owners] + np.arange(sizes.sum())
        self._said = said = index.said[self._sentences]
        columns, size = said.indices, len(book.distant)
        held, places = np.unique(columns * np.int64(size) + laters[self._owners[_rows(said)]], return_inverse=True)
        ends = held - held % size + book.distant[held % size].clip(0), held + 1
        far, near = (np.searchsorted(book.holdings, end)[places] for end in ends)
        rarity, kinds = book.rarity[columns], index.kinds[columns]
        self._of_said = {
            "term": 1,
            "rarity": rarity,
            "distant passages with it": np.log1p(far - book.first_holdings[columns]),
            "near passages with it": np.log(near - far),  # What the chapter keeps saying needs no link.
            **{name: kinds == kind for name, kind in (("name", NAME), ("code", CODE), ("pair", PAIR))},
        }
        self._of_sentence = {
            "recalls": index.recalls[self._sentences],
            "hints": index.hints[self._sentences],
            "sentence's length": np.log(np.bincount(_rows(said), rarity**2, len(self._sentences)) + 0.3),
        }
        self._of_pair = {name: values[self.earlier] for name, values in book.of_earlier.items()}
        self._of_pair["likeness"] = np.log(self._likeness + 0.01)

    def scores(self, told: csr_array, weights: Weights) -> tuple[Scores, Scores, Scores, csr_array]:
        """Of the pairs, and of the sentences. Then what they come from: the matches, and the sentences' terms."""
        said = _scaled(self._said, np.exp(weighted(self._of_said, weights)))
        wanted, places = np.unique(self.earlier, return_inverse=True)
        products = (told[wanted] @ said.T.tocsr()).toarray().T
        matches = np.take_along_axis(products, places[self._owners], 1) * (self._likeness > 0)[self._owners]
        of_match = {
            "match": np.log(matches + 1),
            "match, to the best": matches / (matches.max(axis=1, keepdims=True) + 3),
            "match with all": np.log(matches[:, :SHORTLIST].sum(axis=1, keepdims=True) / SHORTLIST + 1),
        }
        by_sentence = weighted(of_match, weights) + weighted(self._of_sentence, weights)[:, None]
        scores = weighted(self._of_pair, weights) + np.log(np.add.reduceat(np.exp(by_sentence), self._firsts))
        return np.where(self._likeness > 0, scores, -np.inf), by_sentence, matches, said

    def best(self, told: csr_array, weights: Weights, count: int) -> tuple[Any, Any, Any, csr_array, Features]:
        """The later and earlier passage of each candidate, its sentence and shared terms, and signs of its use."""
        scores, by_sentence, matches, said = self.scores(told, weights)
        index, rarity = self._book.index, self._book.rarity
        sections, rank = index.sections[self.earlier], np.argsort(np.argsort(-scores, kind="stable"))
        rivals = ((sections[:, :, None] == sections[:, None]) & (rank[:, None] < rank[:, :, None])).sum(axis=2)
        places = np.argsort(_SAME_SECTION * rivals - scores, kind="stable")[:, :count]
        rows, kept = np.nonzero(np.take_along_axis(self._likeness, places, 1))
        places = places[rows, kept]
        by_sentence[matches == 0] -= 100
        parts = np.split(by_sentence, self._firsts[1:])
        sentences = (np.array([part.argmax(axis=0) for part in parts]) + self._firsts[:, None])[rows, places]
        earlier = self.earlier[rows, places]
        shared = said[sentences] * told[earlier]
        headed = index.heading[earlier].sign()
        signs = {
            "link": 1,
            "likeness": self._of_pair["likeness"][rows, places],
            "match": np.log(matches[sentences, places] + 1),
            "recalls": index.recalls[self._sentences[sentences]],
            "explains": self._book.explains[earlier],
            "share of the heading": (headed * shared.sign()) @ rarity / (headed @ rarity + 0.3),
        }
        return self.laters[rows], earlier, self._sentences[sentences], shared, signs


def weighted(features: Features, weights: Weights) -> Any:
    return sum(np.float32(weights[name]) * values for name, values in features.items())


def _rows(matrix: Any) -> Numbers:
    """Of each cell."""
    return np.repeat(np.arange(len(matrix.indptr) - 1), np.diff(matrix.indptr))


def _at(matrix: csr_array, rows: Numbers, columns: Numbers) -> Any:
    matrix.sort_indices()
    return matrix[rows, columns] if len(rows) else np.zeros(0)


def _scaled(matrix: csr_array, values: Any) -> csr_array:
    """With these values in its cells."""
    result = csr_array((values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    result.eliminate_zeros()
    return result
