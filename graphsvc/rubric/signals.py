"""A seed's signal phrases in an item's clauses: in any inflection, and whether they are negated."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from graphsvc.language.analyser import is_denial, is_stop_word, plain_verb, sentences, stem, word_spans
from graphsvc.language.normalise import fold
from graphsvc.rubric.fields import Field, Reading
from graphsvc.rubric.seed import Value
from graphsvc.system.chunks import chunked
from graphsvc.system.resources import word_lines

_JOINT = re.compile(r"[;:]\s|,? (?:but|so|though|although|yet) |, and |\n")
_NUMBER = re.compile(r"(?<![\w.])-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,4}|[0-9]{1,15})(?:\.[0-9]+)?(?![.,]?\d)")
_LONGEST_CLAUSE = 60  # Words.
_NEGATION_REACH = 5
_GAP = 2  # Stop words that may stand inside a phrase: "not even wearing".
_NOT = "not"
_OVERALL = frozenset(["sentiment", "opinion", "tone", "overall", "polarity"])  # Such a field has no topic.


class Hit(NamedTuple):
    value: Value
    phrase: str
    negated: bool
    clause: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{'negated ' * self.negated}'{self.phrase}'"


class Opinion(NamedTuple):
    named: bool  # Whether its topic is.
    tone: int  # 1 or -1 if more is said in praise or in blame.
    plain: list[Hit]  # The words beside the topic, if all agree and the field has no middle value.


class _Word(NamedTuple):
    key: str
    text: str
    start: int
    end: int


def clauses_of(text: str) -> list[str]:
    parts = (part.split() for sentence in sentences(text) for part in _JOINT.split(sentence))
    return [" ".join(chunk) for part in parts for chunk in chunked(part, _LONGEST_CLAUSE)]


def parts_of(clause: str) -> list[str]:
    return clause.split(", ")


def hits_in(clauses: Sequence[str], signals: Mapping[Value, tuple[str, ...]]) -> list[Hit]:
    hits = []
    for clause, (value, phrases) in product(clauses, signals.items()):
        words, openings = _words(clause), _by_first_word(phrases)
        for first, word in enumerate(words):
            for phrase, keys in openings.get(word.key, ()):
                if (last := _match(words, first, keys)) is not None:
                    hits.append(
                        Hit(value, phrase, _is_negated(clause, words, first), clause, word.start, words[last].end)
                    )
    return hits


def opinion_in(clauses: Sequence[str], field: Field) -> Opinion:
    parts = [part for clause in clauses for part in parts_of(clause)]
    topic: dict[Value, tuple[str, ...]] = {True: (*field.about, field.spoken)}
    words = {
        value: (*word_lines("rubric/praise" if sign > 0 else "rubric/blame"), *field.signals.get(value, ()))
        for value, sign in field.tones.items()
    }
    named = parts if _OVERALL.issuperset(field.spoken.split()) else [hit.clause for hit in hits_in(parts, topic)]
    # From the nearest words outwards, until some speak.
    for near in (named, [hit.clause for hit in (*hits_in(clauses, topic), *hits_in(parts, field.signals))]):
        hits = hits_in(sorted(set(near)), words)
        if balance := sum(field.tones[hit.value] * (-1 if hit.negated else 1) for hit in hits):
            plain = near is named and abs(balance) == len(hits) and len(field.meanings) == len(field.tones)
            return Opinion(bool(named), 1 if balance > 0 else -1, hits if plain else [])
    return Opinion(bool(named), 0, [])


def read_number(hits: Sequence[Hit], field: Field) -> Reading:
    """The number in digits that stands nearest to a signal, in its clause."""
    found = [
        (max(number.start() - hit.end, hit.start - number.end()), number[0], hit.phrase)
        for hit in hits
        for number in _NUMBER.finditer(fold(hit.clause))
        if not hit.negated
    ]
    if not found:
        return Reading(
            field.default, "no number was found" + ", and the field has no default" * (field.default is None), 0.5
        )
    _, written, phrase = min(found, key=lambda each: each[0])
    number = float(written.replace(",", ""))
    return Reading(int(number) if number.is_integer() else number, f"beside '{phrase}'", 0.5)


@lru_cache(4096)
def _words(clause: str) -> list[_Word]:
    """Every negation has one key, so that "wasn't wearing" is "not wearing"."""
    return [
        _Word(_NOT if is_denial(word) else stem(plain_verb(word)), word, start, end)
        for word, start, end in word_spans(fold(clause))
    ]


@cache
def _by_first_word(phrases: tuple[str, ...]) -> dict[str, list[tuple[str, list[str]]]]:
    index = defaultdict(list)
    for phrase in phrases:
        if keys := [word.key for word in _words(phrase)]:
            index[keys[0]].append((phrase, keys))
    return index


def _match(words: list[_Word], place: int, wanted: list[str]) -> int | None:
    """The place of the phrase's last word."""
    for key in wanted[1:]:
        for word in words[place + 1 : place + _GAP + 2]:
            place += 1
            if word.key == key or word.key == _NOT or not is_stop_word(word.text):
                break
        else:
            return None
        if word.key != key:
            return None
    return place


def _is_negated(clause: str, words: list[_Word], place: int) -> bool:
    """A comma ends a negation's reach, except in a list: "no rash, hives or swelling"."""
    for before in reversed(range(max(0, place - _NEGATION_REACH), place)):
        if words[before].key == _NOT and words[before + 1].text not in ("only", "just"):
            listed = any(word.text in ("or", "nor") for word in words[before + 1 : place + _NEGATION_REACH])
            return listed or "," not in fold(clause)[words[before].end : words[place].start]
    return False
