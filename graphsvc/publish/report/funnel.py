"""The stages' counts as a ledger, in plain words. Each sum starts from the one before it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_OF_A_PAGE = "page: "
_REASONS = {"doubtful": "unlikely to be a field", "binary": "not a web page", "empty": "no text"}
# For each stage: what it does, what it counts, and what is left to say when its drops and counters are told.
_STAGES = {
    "ingest": ("Read the pages", "page", ""),
    "extract": ("Find terms on them", "mention", ""),
    "dedupe": ("Join the mentions of one term", "term", "a variant or synonym of another term"),
    "frequency": ("Keep those with enough evidence", "term", ""),
    "verify": ("Check terms of one word", "term", ""),
    "validate": ("Check that each names a field", "term", ""),
    "disambiguate": ("Tell senses apart", "term", ""),
    "enrich": ("Look for definitions", "term", ""),
    "assemble": ("Place them in the hierarchy", "concept", "terms split or joined by their senses"),
}
_COUNTED = {
    "repeats": (-1, "the same wording again"),
    "ancestors": (1, "broader fields that the others need"),
    "added by curators": (1, "added or accepted by a curator"),
    "removed by curators": (-1, "merged or taken out by a curator"),
}


@dataclass(frozen=True)
class Step:
    stage: str
    title: str
    unit: str
    start: int  # With the changes it adds up to the end.
    changes: list[tuple[str, int]]
    end: int


def funnel(counts: Sequence[Mapping[str, Any]]) -> Iterator[Step]:
    unread = {why: n for count in counts for why, n in count["dropped"].items() if why.startswith(_OF_A_PAGE)}
    before: int | None = None
    for count in counts:
        title, unit, rest = _STAGES.get(count["stage"], (count["stage"], "term", ""))
        dropped, end = {why: n for why, n in count["dropped"].items() if why not in unread}, count["kept"]
        if unit == "page":  # Some pages prove unreadable only when terms are sought.
            dropped, end = dropped | unread, end - sum(unread.values())
        reasons = ((why.removeprefix(_OF_A_PAGE), n) for why, n in sorted(dropped.items(), key=lambda one: -one[1]))
        changes = [(_REASONS.get(why, why), -n) for why, n in reasons]
        changes += [(words, sign * count["counters"].get(name, 0)) for name, (sign, words) in _COUNTED.items()]
        told = sum(n for _, n in changes)
        start = end - told if before is None else before
        changes.insert(min(len(dropped) + 1, len(changes)), (rest or "for other reasons", end - start - told))
        yield Step(count["stage"], title, unit, start, [change for change in changes if change[1]], end)
        before = None if unit == "page" else end
