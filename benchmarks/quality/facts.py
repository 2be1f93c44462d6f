"""Pairs of SICK sentences that are the same, in conflict or different."""

import tempfile
from pathlib import Path

from benchmarks.scoring import Score, graphsvc, held_out, scored
from graphsvc.system.files import read_jsonl
from graphsvc.system.tables import format_table, read_table

# Measure, baseline (cosine at 0.9) and target.
MEASURES = [
    ("kept", None, 1.0),
    ("same_precision", 0.82, 0.95),
    ("same_recall", 0.46, 0.55),
    ("conflict_precision", None, 0.9),
    ("conflict_recall", 0.0, 0.8),
]
COLUMNS = ("a", "b", "relation")


def measure(data: Path) -> list[Score]:
    snippets = data / "facts" / "snippets.jsonl"
    topics = {record["id"]: record["topic"] for _, record in read_jsonl(snippets)}
    pairs = read_table(data / "facts" / "pairs.csv", COLUMNS)
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        gold, output = Path(scratch, "gold.csv"), Path(scratch, "facts.jsonl")
        output.write_text(graphsvc("merge", "facts", snippets, "--json"), encoding="utf-8")
        for part, wanted in (("tuned on", False), ("held out", True)):
            rows = ([pair[column] for column in COLUMNS] for pair in pairs if held_out(topics[pair["a"]]) == wanted)
            gold.write_text(format_table(COLUMNS, rows), encoding="utf-8")
            result = scored(data, "facts", gold, output)
            scores += [Score(f"{name}, {part}", result[name], baseline, target) for name, baseline, target in MEASURES]
    return scores
