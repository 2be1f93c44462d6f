"""A text as words in clauses, with the reach of each negation, and phrases found in it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from graphsvc.language.normalise import fold, word_key
from graphsvc.system.resources import word_list

Meaning = TypeVar("Meaning")

_TOKEN = re.compile(r"(?:(?<![\w-])-)?\d+(?:,\d{3})*(?:\.\d+)?(?!\w)|[^\W_]+(?:'[^\W_]+)?|[.!?;]+|[,:()&]| -+ |--+")
_ENDING = re.compile(r"(?<=\w{4})(?:ed|ing|e)$")
_SHORT_ENDING = re.compile(r"(?<=^\w{3})(?:ed|ing)$")
_NEGATION_REACH = 7
_LIST_REACH = 6


@dataclass(frozen=True, slots=True)
class Clause:
    """A `statement` is a sentence, or a side of "but" in one."""

    words: tuple[str, ...]
    statement: int
    contrasts: bool

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def content(self) -> list[str]:
        return [word for word in self.words if is_content(word)]


@dataclass(frozen=True, slots=True)
class Wording:
    """For each word: its stem, whether it is negated, and its clause's number."""

    words: list[str]
    stems: list[str]
    negated: list[bool]
    places: list[int]
    clauses: list[Clause]


@dataclass(frozen=True, slots=True)
class Hit(Generic[Meaning]):
    phrase: str
    meaning: Meaning
    clause: int
    negated: bool
    span: range


class Phrases(Generic[Meaning]):
    """Whole words in any inflection. Of two phrases that start together, the longer wins."""

    def __init__(self, meanings: Iterable[tuple[str, Meaning]]) -> None:
        self._by_first: dict[str, list[tuple[list[str], str, Meaning]]] = defaultdict(list)
        stemmed = [(wording_of(phrase).stems, phrase, meaning) for phrase, meaning in meanings]
        for entry in sorted(stemmed, key=lambda entry: -len(entry[0])):
            if entry[0]:
                self._by_first[entry[0][0]].append(entry)

    def find(self, wording: Wording) -> Iterator[Hit[Meaning]]:
        free = 0
        for start, first in enumerate(wording.stems):
            for stems, phrase, meaning in self._by_first.get(first, ()):
                end = start + len(stems)
                if start >= free and wording.stems[start:end] == stems and _one_statement(wording, start, end - 1):
                    free = end
                    yield Hit(phrase, meaning, wording.places[start], wording.negated[start], range(start, end))


@lru_cache(2**16)
def stem(word: str) -> str:
    if word.endswith("n't") and word.replace("'", "") in word_list("rubric/negations"):
        return word.replace("'", "")
    return _SHORT_ENDING.sub("e", _ENDING.sub("", word_key(word.removesuffix("'s"))))


def is_content(word: str) -> bool:
    return word.isalpha() and word not in word_list("rubric/plain_words") and not is_negation(word)


def is_negation(word: str) -> bool:
    return word.endswith("n't") or word in word_list("rubric/negations")


def wording_of(text: str) -> Wording:
    tokens = _TOKEN.findall(fold(" . ".join(text.splitlines())))
    contrasts, joints = word_list("rubric/contrasts"), word_list("rubric/joints")
    words: list[str] = []
    negated: list[bool] = []
    places: list[int] = []
    clauses: list[Clause] = []
    start = statement = reach = 0
    contrasting = False
    for index, token in enumerate([*tokens, "."]):
        ends_statement = token[0] in ".!?;" or token in contrasts
        if ends_statement or token in joints or not token[-1].isalnum():
            if start < len(words):
                clauses.append(Clause(tuple(words[start:]), statement, contrasting))
            start = len(words)
            reach = _NEGATION_REACH if reach > 0 and token == "," and _continues_list(tokens, index) else 0
            if ends_statement:
                statement, contrasting = statement + 1, token in contrasts
        if token[-1].isalnum():
            words.append(token)
            negated.append(reach > 0)
            places.append(len(clauses))
            reach = _NEGATION_REACH if _denies(tokens, index) else reach - 1
    return Wording(words, list(map(stem, words)), negated, places, clauses)


def _denies(tokens: list[str], index: int) -> bool:
    if not is_negation(tokens[index]):
        return " ".join(tokens[index - 1 : index + 1]) in word_list("rubric/negations")
    return not any(" ".join(tokens[index + 1 : index + 1 + size]) in word_list("rubric/undenied") for size in (1, 2, 3))


def _continues_list(tokens: list[str], comma: int) -> bool:
    """As in "no rash, hives or swelling"."""
    for token in tokens[comma + 1 : comma + _LIST_REACH]:
        if token in ("or", "nor"):
            return True
        if token != "," and not is_content(token):
            break
    return False


def _one_statement(wording: Wording, first: int, last: int) -> bool:
    opening, closing = (wording.clauses[wording.places[index]] for index in (first, last))
    return opening.statement == closing.statement or closing.contrasts
