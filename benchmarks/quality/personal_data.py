"""Texts with made-up personal data, and clean ones. Halves are by template, since texts of one are alike."""

from pathlib import Path
from statistics import mean

from benchmarks.scoring import Score, held_out
from graphsvc.claims import extract_text
from graphsvc.system.files import read_jsonl

# The data also marks these, which by themselves say nothing of a person: "Estonia was fun to visit".
IMPERSONAL = {"GPE", "ORGANIZATION", "DATE_TIME", "NRP", "TITLE", "DOMAIN_NAME"}


def measure(data: Path) -> list[Score]:
    records = [record for _, record in read_jsonl(data / "claims" / "pii.jsonl")]
    scores = []
    for part, wanted in (("tuned on", False), ("held out", True)):
        results = [
            ({span["type"] for span in record["spans"]}, _is_quarantined(record["text"]))
            for record in records
            if held_out(str(record["template_id"])) == wanted
        ]
        groups = [
            ("personal data", [sent for kinds, sent in results if kinds - IMPERSONAL], 0.9),
            ("any marked span", [sent for kinds, sent in results if kinds], 0.9),
            ("clean (at most)", [sent for kinds, sent in results if not kinds], 0.1),
        ]
        scores += [Score(f"quarantined: {name}, {part}", mean(sent), target=target) for name, sent, target in groups]
    return scores


def _is_quarantined(text: str) -> bool:
    return extract_text(text)["routing"]["recommended_lane"] == "quarantine"
