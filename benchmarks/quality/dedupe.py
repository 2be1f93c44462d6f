"""`dedupe` against the clusters of three vocabularies: pairs of labels, then merges by rule and by confidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmarks.scoring import Score
from graphsvc.glossary.pooling import Pools, pool_labels
from graphsvc.language.normalise import label_key, unqualified
from graphsvc.language.vocabulary import backbone
from graphsvc.sources.vocabularies.reading import read_vocabulary
from graphsvc.system.tables import read_table

BANDS = (0.96, 0.9, 0.8, 0.4, 0.0)

Gold = Mapping[str, str]


def measure(data: Path) -> list[Score]:
    """The baseline joins labels that differ only in case, punctuation, plurals, spelling and brackets."""
    golds = {
        name: {
            row["label"]: row["cluster"] for row in read_table(data / "clusters" / f"{name}.csv", ["label", "cluster"])
        }
        for name in ("cso", "physh")
    }
    golds["euroscivoc"] = _names(data / "skos" / "euroscivoc-skosxl.ttl")
    scores = []
    for name, gold in golds.items():
        pools, strict = (
            pool_labels(dict.fromkeys(gold, 1), vocabularies=[backbone()], min_confidence=least) for least in (0.8, 0.9)
        )
        folded = pair_scores({label: label_key(unqualified(label)) for label in gold}, gold)
        for options, found in (("", pools), (", --min-confidence 0.9", strict)):
            scores += [
                Score(f"{name} {kind}{options}", value, folded[kind])
                for kind, value in pair_scores(found.canonical, gold).items()
            ]
        scores += _breakdown(name, pools, gold)
    return scores


def pair_scores(canonical: Mapping[str, str], gold: Gold) -> dict[str, float]:
    right = _pairs((gold[label], name) for label, name in canonical.items())
    given, wanted = _pairs(canonical.values()), _pairs(gold.values())
    return {"precision": right / given, "recall": right / wanted, "F1": 2 * right / (given + wanted)}


def _pairs(clusters: Iterable[object]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(clusters).values())


def _names(path: Path) -> Gold:
    """The preferred and alternative labels that name one concept only."""
    concepts = defaultdict(set)
    for entry in read_vocabulary(path):
        for name in (entry.label, *entry.alt_labels):
            concepts[name].add(entry.id)
    return {name: min(ids) for name, ids in concepts.items() if len(ids) == 1}


def _breakdown(name: str, pools: Pools, gold: Gold) -> list[Score]:
    groups = defaultdict(list)
    for merge in pools.merges:
        for group in (f"merges by {merge.rule}", f"merges from {_band(merge.confidence)}"):
            groups[group].append(gold[merge.label] == gold[merge.into])
    for doubt in pools.doubts:
        groups[f"doubts from {_band(doubt.confidence)}"].append(gold[doubt.label] == gold[doubt.other])
    return [Score(f"{name} {group}, of {len(own)}", sum(own) / len(own)) for group, own in sorted(groups.items())]


def _band(confidence: float) -> str:
    return f"{next(band for band in BANDS if confidence >= band):.2f}"
