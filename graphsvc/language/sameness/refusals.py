"""Differences that keep two labels apart, however alike they look."""

import re
from functools import cache

from rapidfuzz.distance import Postfix

from graphsvc.language.analyser import is_denial
from graphsvc.language.sameness.forms import Form
from graphsvc.system.resources import word_lines

_NUMBER = re.compile(r"\d+")
_DIRECTED = frozenset({"of", "to", "for", "in"})


def refusal(one: Form, other: Form) -> str | None:
    """What keeps the two apart, if anything does."""
    if one.qualifier and other.qualifier and one.qualifier != other.qualifier:
        return "qualifier"
    if (squeezed := "".join(one.words)) == "".join(other.words) and squeezed.isalpha():
        return None  # H II, HII
    if _NUMBER.findall(" ".join(one.plain)) != _NUMBER.findall(" ".join(other.plain)):
        return "number"
    if "".join(one.words) == "".join(other.words) or "".join(one.plain) == "".join(other.plain):
        return None
    if _letters(one) != _letters(other):
        return "single letter"
    own, others = set(one.plain) - set(other.plain), set(other.plain) - set(one.plain)
    if any(map(is_denial, own | others)) or any(_opposed(word, rival) for word in own for rival in others):
        return "negation"
    return "order" if _turned_around(one.plain, other.plain) else None


def differ_by_marks(one: Form, other: Form) -> bool:
    return one.mark != other.mark and one.words == other.words


def _turned_around(words: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """History of philosophy, philosophy of history; text to speech, speech to text."""
    return sorted(words) == sorted(others) and any(
        set(words[: words.index(link)]) != set(others[: others.index(link)]) for link in _DIRECTED.intersection(words)
    )


def _letters(form: Form) -> list[str]:
    """Single letters, with any signs after them: B cells, C++."""
    return [word for word in form.plain if len(word.rstrip("+#*'-")) == 1 and word.isascii() and word[0].isalpha()]


def _opposed(word: str, rival: str) -> bool:
    shared = Postfix.similarity(word, rival)
    # The prefixes may end alike too, as micro and macro do.
    return any({word[:-size], rival[:-size]} <= group for size in range(3, shared + 1) for group in _opposites())


@cache
def _opposites() -> list[set[str]]:
    return [{prefix.strip("-") for prefix in line.split()} for line in word_lines("labels/opposites")]
