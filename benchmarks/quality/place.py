"""How often `place` names a right parent, and whether its confidence means what it says.

For a run with a model: python -m benchmarks.quality.place DATA [--sample N] [options of `graphsvc place`]
A `{set}` in an option becomes each set's name, as in --batch-out requests-{set}.jsonl.
--sample N takes the same N held-out labels of each set every time, and prints their accuracy with no model too.
"""

import csv
import io
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.scoring import Score, graphsvc, held_out
from graphsvc.cli.printing import print_table
from graphsvc.language.embeddings import embed, nearest
from graphsvc.language.placement import Placer
from graphsvc.language.vocabulary import Entry, Vocabulary
from graphsvc.sources.vocabularies.reading import read_vocabulary
from graphsvc.system.tables import read_table

SETS = {"cip": 0, "dfg": 2, "openalex": 1, "esco": 0}  # The level to place under.
_FIELDS = ("cip", "dfg", "openalex")
_SCHEMES = (("euroscivoc-skosxl.ttl", 1), ("euroscivoc-skosxl.ttl", 2), ("b2find-disciplines.ttl", 1))
_BANDS = ((0.0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.0))


class Mark(NamedTuple):
    right: bool
    confidence: float


def measure(data: Path, options: Sequence[str] = ()) -> list[Score]:
    marks = {name: _marks(data, name, _right_parents(data, name), options) for name in SETS}
    accuracy = {name: mean(mark.right for mark in own) for name, own in marks.items()}
    baseline = {name: _nearest_parent(data, name) for name in SETS}
    scores = [Score(name, accuracy[name], baseline[name]) for name in SETS]
    means = (mean(own[name] for name in _FIELDS) for own in (accuracy, baseline))
    scores.append(Score("mean of cip, dfg and openalex", *means))
    scores += [Score(f"{name}, level {level}", _refiled(data / "skos" / name, level)) for name, level in _SCHEMES]
    pooled = [mark for own in marks.values() for mark in own]
    for low, high in _BANDS:
        if band := [mark.right for mark in pooled if low < mark.confidence <= high]:
            scores.append(Score(f"confidence {low} to {high} ({len(band)})", mean(band)))
    return scores


def _nearest_parent(data: Path, name: str) -> float:
    """The baseline: the parent whose label is nearest by embedding."""
    parents = [entry for entry in read_vocabulary(data / "place" / name / "parents.csv") if entry.level == SETS[name]]
    wanted = _right_parents(data, name)
    rows = nearest(embed(list(wanted)), embed([parent.label for parent in parents]), 1)[0][:, 0]
    return mean(parents[row].id in ids for row, ids in zip(rows, wanted.values(), strict=True))


def _refiled(path: Path, level: int) -> float:
    """A scheme's deeper labels, placed under the bare labels of one level."""
    scheme = read_vocabulary(path)
    top = Vocabulary(Entry(one.id, one.label, one.level, one.parent_id) for one in scheme if one.level <= level)
    deeper = [entry for entry in scheme if entry.level > level]
    ranks = Placer(top, level).rank([entry.label for entry in deeper], top=1)
    return mean(scheme[best.entry.id] in scheme.ancestors(entry) for entry, (best,) in zip(deeper, ranks, strict=True))


def measure_sample(data: Path, size: int, options: Sequence[str]) -> list[Score]:
    """Each baseline is the accuracy on the same labels without the options."""
    scores = {}
    for name in SETS:
        wanted = _right_parents(data, name)
        labels = sorted(filter(held_out, wanted))
        random.Random(0).shuffle(labels)
        sample = {label: wanted[label] for label in labels[:size]}
        given, local = (mean(mark.right for mark in _marks(data, name, sample, own)) for own in (options, ()))
        scores[name] = Score(f"{name}, {len(sample)} held out", given, local)
    given, local = zip(*((scores[name].value, scores[name].baseline) for name in _FIELDS), strict=True)
    return [*scores.values(), Score("mean of cip, dfg and openalex", mean(given), mean(local))]


def _right_parents(data: Path, name: str) -> dict[str, set[str]]:
    wanted = defaultdict(set)
    for row in read_table(data / "place" / name / "terms.csv", ["label", "parent_id"]):
        wanted[row["label"]].add(row["parent_id"])
    return wanted


def _marks(data: Path, name: str, wanted: Mapping[str, set[str]], options: Sequence[str]) -> list[Mark]:
    own = [option.replace("{set}", name) for option in options]
    with TemporaryDirectory() as folder:
        terms, parents = Path(folder, "terms.csv"), data / "place" / name / "parents.csv"
        with terms.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([label] for label in ("label", *wanted))
        output = graphsvc("place", terms, "--under", parents, "--level", SETS[name], *own)
    given = {row["label"]: row for row in csv.DictReader(io.StringIO(output))}
    return [Mark(given[label]["parent_id"] in ids, float(given[label]["score"])) for label, ids in wanted.items()]


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Place only N held-out labels of each set.")
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def main(data: Path, sample: int | None, options: tuple[str, ...]) -> None:
    if sample:
        rows = [(s.name, round(s.value, 3), round(s.baseline, 3)) for s in measure_sample(data, sample, options)]
        print_table(("measure", "ours", "no model"), rows)
    else:
        print_table(("measure", "ours"), [(score.name, round(score.value, 3)) for score in measure(data, options)])


if __name__ == "__main__":
    main()
