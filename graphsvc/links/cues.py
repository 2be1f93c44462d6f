"""The type of link that a sentence's wording shows, where it names an earlier subject."""

from collections.abc import Sequence
from functools import cache

from graphsvc.language.normalise import word_pairs
from graphsvc.links.terms import PAUSE, has_phrase, stem

_ARTICLES = frozenset({"a", "an", "the"})
_DENIALS = frozenset({"not", "no", "never", "neither", "nor", "cannot", "t", "whether"})
_REACH = 8


def type_shown(found: Sequence[str], start: int, stop: int, points_back: bool) -> str | None:
    """For the name from `start` to `stop` among a sentence's words."""
    before = [word for word in found[max(start - _REACH, 0) : start] if word not in _ARTICLES]
    if before and before[-1] in _last_words() and _DENIALS.isdisjoint(before) and _ends_phrase(found, stop):
        for length in range(len(before), 0, -1):
            if shown := word_pairs("links/leads").get(" ".join(before[-length:])):
                return shown
    recalls = points_back and has_phrase(found[max(start - _REACH, 0) : stop + _REACH // 2], "links/refer-back")
    return "REFER_BACK" if recalls else None


def _ends_phrase(found: Sequence[str], stop: int) -> bool:
    """In "unlike tide tables", the comparison is not with tides."""
    return stop == len(found) or stem(found[stop]) in ("", PAUSE)


@cache
def _last_words() -> frozenset[str]:
    return frozenset(lead.split()[-1] for lead in word_pairs("links/leads"))
