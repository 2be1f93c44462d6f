"""How often `place` names a right parent, and whether its confidence means what it says.

For a run with a model: python -m benchmarks.quality.place DATA [options of `graphsvc place`]
A `{set}` in an option becomes each set's name, as in --batch-out requests-{set}.jsonl.
"""

import csv
import io
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.scoring import Score, graphsvc, held_out
from graphsvc.cli.printing import print_table
from graphsvc.system.tables import read_table

# The level to place under, and the accuracy of the nearest parent by embedding.
SETS = {"cip": (0, 0.51), "dfg": (2, 0.73), "openalex": (1, 0.44), "esco": (0, 0.56)}
_FIELDS = ("cip", "dfg", "openalex")
_BANDS = ((0.0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0))


class Mark(NamedTuple):
    held_out: bool
    right: bool
    confidence: float


def measure(data: Path, options: Sequence[str] = ()) -> list[Score]:
    marks = {name: _marks(data, name, options) for name in SETS}
    scores = []
    for half, kept_back in (("held out", True), ("tuning", False)):
        accuracy = {name: mean(m.right for m in own if m.held_out == kept_back) for name, own in marks.items()}
        scores += [Score(f"{name}, {half}", accuracy[name], SETS[name][1]) for name in _FIELDS]
        scores.append(Score(f"mean of the three, {half}", mean(accuracy[name] for name in _FIELDS), 0.56, 0.68))
        scores.append(Score(f"esco, {half}", accuracy["esco"], SETS["esco"][1], 0.65))
    pooled = [mark for own in marks.values() for mark in own if mark.held_out]
    for low, high in _BANDS:
        if band := [mark.right for mark in pooled if low < mark.confidence <= high]:
            scores.append(Score(f"confidence {low} to {high}, held out ({len(band)})", mean(band)))
    return scores


def _marks(data: Path, name: str, options: Sequence[str]) -> list[Mark]:
    terms, parents = (data / "place" / name / file for file in ("terms.csv", "parents.csv"))
    wanted = defaultdict(set)
    for row in read_table(terms, ["label", "parent_id"]):
        wanted[row["label"]].add(row["parent_id"])
    own = [option.replace("{set}", name) for option in options]
    output = graphsvc("place", terms, "--under", parents, "--level", SETS[name][0], *own)
    given = {row["label"]: row for row in csv.DictReader(io.StringIO(output))}
    return [
        Mark(held_out(label), given[label]["parent_id"] in ids, float(given[label]["score"]))
        for label, ids in wanted.items()
    ]


if __name__ == "__main__":
    results = measure(Path(sys.argv[1]), sys.argv[2:])
    print_table(("measure", "ours"), [(score.name, round(score.value, 3)) for score in results])
