"""Each item's best candidates among those before it, found a block at a time so that memory stays flat."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]

BLOCK = 256


class Neighbour(NamedTuple):
    later: int
    earlier: int
    score: float


def earlier_neighbours(size: int, score: Callable[[int, int], Scores], count: int, floor: float) -> Iterator[Neighbour]:
    """For each item in turn, up to `count` earlier ones that score above `floor`: best first, then earliest first.

    `score(start, stop)` has a row for each item from `start` to `stop`, and a column for each item before `stop`.
    """
    for start in range(0, size, BLOCK):
        scores = score(start, min(start + BLOCK, size))
        for offset in np.flatnonzero(scores.max(axis=1) > floor).tolist():
            row = scores[offset, : start + offset]
            found = (row > floor).nonzero()[0]
            if len(found) > count:
                found = found[row[found] >= np.partition(row[found], -count)[-count]]
            for earlier in found[np.argsort(-row[found], kind="stable")[:count]].tolist():
                yield Neighbour(start + offset, earlier, float(row[earlier]))
