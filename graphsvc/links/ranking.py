"""Which distant passages each passage most likely builds on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log

import numpy as np
from scipy.sparse import csr_array

from graphsvc.language.neighbours import Neighbour, Scores, earlier_neighbours
from graphsvc.links.index import Index, rows_with_shared_columns
from graphsvc.links.outline import Numbers
from graphsvc.links.subjects import Name

FLOOR = 0.04
_RUNNER_UP = 0.25  # The share of its score that a passage keeps when another in its section scores more.


def candidates(index: Index, distant: Numbers, count: int) -> Iterator[Neighbour]:
    """Likeness in terms, up to several times more where a passage names the subject of the other's heading."""
    asking, telling, section_telling = _term_weights(index)
    naming, headed = _name_weights(index)
    section_starts = np.flatnonzero(np.diff(index.sections, prepend=-1))

    def score(start: int, stop: int) -> Scores:
        sections = index.sections[:stop]
        asked = asking[start:stop].T.tocsr()
        scores = (telling[:stop] @ asked).toarray()
        scores += (section_telling[: sections[-1] + 1] @ asked).toarray()[sections] / 2
        scores *= 1 + 2 * np.sqrt((headed[:stop] @ naming[start:stop].T).toarray())
        scores *= np.arange(stop)[:, None] < distant[start:stop]
        best = np.maximum.reduceat(scores, section_starts[: sections[-1] + 1])
        scores[scores < best[sections]] *= _RUNNER_UP
        return np.ascontiguousarray(scores.T)

    return earlier_neighbours(len(index.passages), score, count, FLOOR)


def _term_weights(index: Index) -> tuple[csr_array, csr_array, csr_array]:
    """TF-IDF rows for what each passage draws on, what it explains, and what each section explains."""
    size = len(index.passages)
    told = index.text + 3 * index.title + 2 * index.emphasis
    spread = np.bincount(told.indices, minlength=told.shape[1])
    rarity = np.log((size + 1) / np.maximum(spread, 1)).astype(np.float32)
    members = csr_array((np.ones(size, np.float32), (index.sections, np.arange(size))))

    def unit(counts: csr_array) -> csr_array:
        weights = counts.log1p()
        weights.data *= rarity[weights.indices]
        weights.data /= np.repeat(np.sqrt(weights.power(2).sum(axis=1)), np.diff(weights.indptr))
        return weights[:, spread > 1]

    return unit(index.text + 3 * index.recalling), unit(told) + unit(index.title.sign()) / 2, unit(members @ told)


def _name_weights(index: Index) -> tuple[csr_array, csr_array]:
    """The names that each passage uses, and those that head it. Squared, so that the strongest counts most."""
    size = len(index.passages) + 1
    spread = Counter(name for each in index.namings for name in each.named)
    sections_headed: defaultdict[Name, dict[int, int]] = defaultdict(dict)
    naming, headed = rows_with_shared_columns(2)
    for place, (each, section) in enumerate(zip(index.namings, index.sections.tolist(), strict=True)):
        rarities = {name: log(size / spread[name], size) for name in sorted(each.named)}
        naming.add({name: (rarity * (1.5 if name in each.recalled else 1)) ** 2 for name, rarity in rarities.items()})
        weights = {}
        # The stand-ins for a missing heading are good enough to type a link, but not to find one.
        for subject in reversed(index.subjects[place]) if index.passages[place].title else ():
            # A subject belongs most to the first section that it heads, and half as much to each next one.
            seen = sections_headed[subject.name]
            weights[subject.name] = 0.25 ** (seen.setdefault(section, len(seen)) + (not subject.heads_section))
        headed.add(weights)
    return naming.matrix(), headed.matrix()
