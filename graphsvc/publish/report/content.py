"""What the report shows, as compact JSON. `assets/glossary.js` reads it."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import Any

from graphsvc.publish.formats.tables import scheme_record
from graphsvc.publish.public import PublicScheme, public_doubts
from graphsvc.publish.report.funnel import funnel
from graphsvc.publish.scheme import LEVEL_NAMES, Concept, Doubt

_COLUMNS = [field.name for field in fields(Concept)]


class _Numbering(dict[str, int]):
    """Each text's place in a list, so that the file holds it once."""

    def __missing__(self, text: str) -> int:
        return self.setdefault(text, len(self))


def report_content(scheme: PublicScheme, doubts: Iterable[Doubt], record: Mapping[str, Any]) -> dict[str, object]:
    """`record` is the manifest's `build_record`."""
    institutions, pages = _Numbering(), _Numbering()
    concepts = [_row(concept, institutions, pages) for concept in scheme.concepts]
    return {
        "scheme": scheme_record(scheme),
        "levelNames": LEVEL_NAMES,
        "columns": _COLUMNS,
        "concepts": concepts,
        "institutions": list(institutions),
        "institutionNames": scheme.institution_names,
        "pages": list(pages),
        "deprecated": scheme.deprecated,
        "withheld": scheme.withheld,
        "funnel": list(funnel(record["counters"])),
        "doubts": public_doubts(doubts),
        "run": record["run"],
    }


def _row(concept: Concept, institutions: _Numbering, pages: _Numbering) -> list[object]:
    short = {
        "label": (concept.label.text, concept.label.language),
        "alt_labels": [(label.text, label.language) for label in concept.alt_labels],
        "hidden_labels": [label.text for label in concept.hidden_labels],
        "institutions": [institutions[name] for name in concept.institutions],
        "quotes": [(institutions[quote.institution], pages[quote.page], quote.text) for quote in concept.quotes],
    }
    return [short[name] if name in short else getattr(concept, name) for name in _COLUMNS]
