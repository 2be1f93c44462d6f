"""The cross-references that the authors of Dive into Deep Learning wrote, among each passage's five heaviest links."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.scoring import Score, graphsvc, held_out, scored
from graphsvc.system.tables import format_table, read_table

COLUMNS = ("later", "earlier")


def measure(data: Path) -> list[Score]:
    book = data / "links" / "d2l"
    references = read_table(book / "links.csv", COLUMNS)
    scores = []
    with tempfile.TemporaryDirectory() as scratch:
        gold, output = Path(scratch, "links.csv"), Path(scratch, "links.jsonl")
        # The scorer looks for the passages beside the references.
        passages = shutil.copyfile(book / "chunks.jsonl", Path(scratch, "chunks.jsonl"))
        output.write_text(graphsvc("link", passages, "--json"), encoding="utf-8")
        for part, wanted in (("tuned on", False), ("held out", True)):
            rows = ((row["later"], row["earlier"]) for row in references if held_out(row["later"]) == wanted)
            gold.write_text(format_table(COLUMNS, rows), encoding="utf-8")
            scores.append(Score(f"recall_at_5, {part}", scored(data, "links", gold, output)["recall_at_5"], 0.59, 0.72))
    return scores
