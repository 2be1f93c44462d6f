"""The cross-references that each book's authors wrote, among a passage's five heaviest links."""

import tempfile
from pathlib import Path

from benchmarks.scoring import Score, graphsvc, scored
from graphsvc.links.records import CLEAR

TF_IDF = {"d2l": 0.59, "think-python": 0.62}


def measure(data: Path) -> list[Score]:
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "links.jsonl")
        for name, baseline in TF_IDF.items():
            passages, gold = (data / "links" / name / file for file in ("chunks.jsonl", "links.csv"))
            for which, options in (("every candidate", []), ("clear links", ["--min-weight", CLEAR])):
                output.write_text(graphsvc("link", passages, "--json", *options), encoding="utf-8")
                recall = scored(data, "links", gold, output)["recall_at_5"]
                each = len(output.read_bytes().splitlines()) / len(passages.read_bytes().splitlines())
                scores.append(Score(f"recall_at_5, {name}, {which}", recall, baseline))
                scores.append(Score(f"links a passage, {name}, {which}", each, 5))
    return scores
