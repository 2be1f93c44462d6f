import numpy as np

from graphsvc.language.neighbours import BLOCK, earlier_neighbours


def test_blocks_give_what_a_full_comparison_gives_with_ties_to_the_earliest():
    size = 2 * BLOCK + 7
    scores = np.random.default_rng(0).integers(0, 20, (size, size)).astype(np.float32)
    heights = []

    def score(start, stop):
        heights.append(stop - start)
        return scores[start:stop, :stop]

    expected = [
        (later, earlier, scores[later, earlier])
        for later in range(size)
        for earlier in sorted(range(later), key=lambda earlier: -scores[later, earlier])[:3]
        if scores[later, earlier] > 15
    ]
    assert list(earlier_neighbours(size, score, count=3, floor=15)) == expected
    assert max(heights) == BLOCK
