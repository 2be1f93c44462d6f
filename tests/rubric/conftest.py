import json

import pytest


@pytest.fixture
def seed_file(tmp_path):
    """Writes a seed from its parts, which reports every step."""

    def write(definitions=(), *, counts=(), fields=(), tables=(), patterns=(), **sections):
        seed = {
            "overview": {"current_year": 2025},
            "filtering": {"relevance_detectors": [{"type": "substring", "patterns": patterns}] if patterns else []},
            "per_review_extraction_schema": {"target_review_fields": dict(fields)},
            "aggregation_definitions": dict(counts),
            "external_data_and_lookup": dict(tables),
            "calculation_steps": {"definitions": dict(definitions)},
            "output_specification": {"reported_values": [*dict(counts), *dict(definitions)]},
        }
        (tmp_path / "seed.json").write_text(json.dumps(seed | sections))
        return tmp_path / "seed.json"

    return write


@pytest.fixture
def items_file(tmp_path):
    """Writes items. Each has the subject "a", a running id and an empty text unless it says otherwise."""

    def write(*items):
        lines = [{"subject": "a", "id": str(number), "text": ""} | item for number, item in enumerate(items, 1)]
        (tmp_path / "items.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return tmp_path / "items.jsonl"

    return write
