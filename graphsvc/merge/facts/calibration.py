"""How well a fact is sourced, by signals that its own wording cannot sway."""

import re
from collections.abc import Collection, Sequence

from graphsvc.merge.facts.records import Fact, Snippet
from graphsvc.sources.addresses import host_of

MIN_CALIBRATION = 0.3
_AUTHORITY = re.compile(r"(?:^|\.)(?:edu|gov|wikipedia\.org|(?:edu|gov|ac)\.[a-z]{2})$")
# The counts at which a signal is full.
_SOURCES, _BOOKS, _FIELDS = 5, 3, 3


def calibration(support: Collection[Snippet]) -> float:
    authority = any(_AUTHORITY.search(host_of(snippet.url)) for snippet in support)
    density = len({snippet.url or snippet.id for snippet in support}) / _SOURCES
    books = len({snippet.book.casefold() for snippet in support if snippet.book}) / _BOOKS
    reach = len({snippet.field.casefold() for snippet in support if snippet.field}) / _FIELDS
    return round(0.30 * authority + 0.25 * min(density, 1) + 0.25 * min(books, 1) + 0.20 * min(reach, 1), 3)


def provenance_coverage(facts: Sequence[Fact]) -> float:
    """The share of facts with a source, an address and a calibration score above 0.3."""
    covered = sum(bool(fact.sources and fact.urls and fact.calibration > MIN_CALIBRATION) for fact in facts)
    return covered / len(facts) if facts else 0.0
