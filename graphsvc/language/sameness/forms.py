"""A label taken apart for comparing, and a link between two of them."""

import re
from dataclasses import dataclass
from functools import lru_cache

from graphsvc.language.normalise import label_key, strip_unit, word_pairs

MERGE_CONFIDENCE = 0.8
DOUBT_CONFIDENCE = 0.2

_BRACKETS = re.compile(r"\(([^()]+)(?:\)|$)")
_UNIT_NAME = re.compile(r"(the )?(department|dept|(graduate )?school|college|facult|fakult|fachbereich)|.* department$")
_NUMBERED = re.compile(r"\b(type|class|phase|stage|grade|part|level|war) i\b")


@dataclass(frozen=True, slots=True)
class Form:
    key: str
    label: str
    words: tuple[str, ...]  # Those of the key, without a unit's word and what stood in brackets.
    plain: tuple[str, ...]  # The words with numbers as digits, and synonyms replaced.
    acronym: str = ""  # One that the label defines in brackets.
    qualifier: str = ""  # Anything else in brackets.


@dataclass(frozen=True, slots=True)
class Link:
    """A reason to take two keys for one concept. Under `MERGE_CONFIDENCE` it is only a doubt."""

    key: str
    other: str
    rule: str
    confidence: float


def form_of(label: str) -> Form:
    key = name_key = label_key(label)
    name, acronym, qualifier = label, "", ""
    if "(" in label:
        name, acronym, qualifier = _without_brackets(label)
        name_key = label_key(name)
    if _UNIT_NAME.match(name_key):
        name_key = label_key(strip_unit(name)[0])
    words = tuple(name_key.split()) or (key,)
    return Form(key, label, words, _plain_words(words, name_key), acronym, qualifier)


def _without_brackets(label: str) -> tuple[str, str, str]:
    """The name, the acronym that it defines, and its qualifier."""
    name, acronym, qualifiers = "", "", []
    parts = _BRACKETS.split(label)
    for before, inside in zip(parts[::2], [*parts[1::2], ""], strict=True):
        name += f" {before}"
        if _abbreviates(inside, name):
            acronym = _squeezed(inside)
        elif _abbreviates(name, inside):
            name, acronym = inside, _squeezed(name)
        elif inside:
            qualifiers.append(label_key(inside))
    # Brackets that open a label or sit inside a word are part of the name: (p,n) reactions, SU(2) symmetry.
    if not parts[0].strip() or (qualifiers and not parts[0].endswith(" ")):
        return label, "", ""
    return name, acronym, " ".join(qualifiers)


def _abbreviates(short: str, name: str) -> bool:
    """Whether `short` takes its letters, in order, from a much longer name that starts as it does."""
    letters, words = _squeezed(short).removesuffix("s"), _squeezed(name)
    if not 2 <= len(letters) <= min(10, len(words) / 2) or len(short.split()) > 2:
        return False
    remaining = iter(words)
    starts_alike = words.startswith((letters[0], f"e{letters[0]}"))  # XML
    return starts_alike and all(letter in remaining for letter in letters if not letter.isdigit())


def _squeezed(text: str) -> str:
    return label_key(text).replace(" ", "")


def _plain_words(words: tuple[str, ...], text: str) -> tuple[str, ...]:
    if len(words) == 1:
        return words
    if " i" in text:
        words = tuple(_NUMBERED.sub(r"\1 1", text).split())
    plain = tuple(" ".join(map(_plain_word, words)).split())
    return words if plain == words else plain


@lru_cache(2**18)
def _plain_word(word: str) -> str:
    return word_pairs("labels/numerals").get(word) or word_pairs("labels/synonyms").get(word, word)
