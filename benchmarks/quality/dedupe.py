"""`dedupe` against the clusters of two vocabularies: pairs of labels, then merges by rule and by confidence.

Each file is pooled whole. A wrong pair with one label in each half counts half against each: leaving such pairs out
would hide half of the errors.
"""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

from benchmarks.scoring import Score, held_out
from graphsvc.glossary.pooling import Pools, dedupe

BASELINES = {"cso": {"precision": 0.94, "F1": 0.64}, "physh": {"precision": 0.52, "F1": 0.11}}
TARGETS = {"cso": {"precision": 0.95, "F1": 0.82}, "physh": {"precision": 0.95, "F1": 0.45}}
BANDS = (0.96, 0.9, 0.8, 0.6, 0.4, 0.0)

Gold = Mapping[str, str]
Pair = tuple[str, str]


def measure(data: Path) -> list[Score]:
    scores = []
    for name in TARGETS:
        path = data / "clusters" / f"{name}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            gold = {row["label"]: row["cluster"] for row in csv.DictReader(file)}
        held = {label: cluster for label, cluster in gold.items() if held_out(cluster)}
        tuned = {label: cluster for label, cluster in gold.items() if label not in held}
        pools = dedupe(path)
        for part, labels, found in (
            ("held out", held, pools),
            ("tuned on", tuned, pools),
            ("held out, --min-confidence 0.96", held, dedupe(path, min_confidence=0.96)),
        ):
            scores += [
                Score(f"{name} {kind}, {part}", value, BASELINES[name].get(kind), TARGETS[name].get(kind))
                for kind, value in pair_scores(found, labels).items()
            ]
        scores += _breakdown(name, pools, held)
    return scores


def pair_scores(pools: Pools, gold: Gold) -> dict[str, float]:
    members = defaultdict(list)
    for label, canonical in pools.canonical.items():
        members[canonical].append(label)
    right, given = _count((pair for labels in members.values() for pair in combinations(labels, 2)), gold)
    wanted = sum(size * (size - 1) // 2 for size in Counter(gold.values()).values())
    return {"precision": right / given, "recall": right / wanted, "F1": 2 * right / (given + wanted)}


def _count(pairs: Iterable[Pair], gold: Gold) -> tuple[int, float]:
    """The right pairs, and this half's share of all pairs."""
    right, given = 0, 0.0
    for label, other in pairs:
        right += label in gold and gold[label] == gold.get(other)
        given += ((label in gold) + (other in gold)) / 2
    return right, given


def _breakdown(name: str, pools: Pools, gold: Gold) -> list[Score]:
    groups = defaultdict(list)
    for merge in pools.merges:
        groups[f"merges by {merge.rule}"].append((merge.label, merge.into))
        groups[f"merges from {_band(merge.confidence)}"].append((merge.label, merge.into))
    for doubt in pools.doubts:
        groups[f"doubts from {_band(doubt.confidence)}"].append((doubt.label, doubt.other))
    counts = {group: _count(pairs, gold) for group, pairs in sorted(groups.items())}
    return [Score(f"{name} {group}, of {given:g}", right / given) for group, (right, given) in counts.items() if given]


def _band(confidence: float) -> str:
    return f"{next(band for band in BANDS if confidence >= band):.2f}"
