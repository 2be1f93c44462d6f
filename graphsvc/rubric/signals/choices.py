"""Fields that choose among values, and fields that hold a number."""

from collections import defaultdict
from functools import cached_property, lru_cache

from graphsvc.language.embeddings import Vectors
from graphsvc.rubric.fields import Field, Reading
from graphsvc.rubric.seed import Value
from graphsvc.rubric.signals.meaning import Meanings
from graphsvc.rubric.signals.wording import Hit, Phrases, Wording, is_content, is_negation, wording_of

SURE, UNSURE = 0.9, 0.5
_NEAR_WORD = 0.6
_NEAR_CLAUSE = 0.72  # Below it, "brake inspected" is like "brake slipped".


def unsignalled(field: Field) -> Reading:
    if field.default is None:
        return Reading(None, "no signal was found, and the field has no default", 0)
    return Reading(field.default, "no signal", UNSURE)


def quoted(hits: list[Hit[Value]]) -> str:
    return ", ".join(dict.fromkeys(f"{'negated ' * hit.negated}'{hit.phrase}'" for hit in hits))


class ChoiceReader:
    """The value with the most signals that are not negated; on a tie, the later one. Else the nearest in meaning."""

    def __init__(self, field: Field, meanings: Meanings) -> None:
        self._field, self._meanings = field, meanings
        names = {
            v: ((field.name if v is True else str(v)).replace("_", " "),) for v in field.values if v != field.default
        }
        self._signals = [(phrase, value) for value, own in (field.signals or names).items() for phrase in own]
        self._phrases = Phrases(self._signals)
        self._closeness = lru_cache(None)(self._word_closeness)

    def read(self, wording: Wording) -> Reading:
        found = list(self._phrases.find(wording))
        hits = defaultdict(list)
        for hit in found:
            if not hit.negated:
                hits[hit.meaning].append(hit)
        if hits:
            # "No reaction last time, but hives today": something said outweighs the default.
            said = [value for value in reversed(self._field.values) if value in hits and value != self._field.default]
            value = max(said or hits, key=lambda value: len(hits[value]))
            return Reading(value, quoted(hits[value]), SURE if len(hits) == 1 else UNSURE)
        if found and self._field.default is not None:
            return Reading(self._field.default, quoted(found), UNSURE)
        return self._nearest(wording) or unsignalled(self._field)

    def _nearest(self, wording: Wording) -> Reading | None:
        """Embedding is the slow part, so the words choose one clause for it."""
        denied = {place for place, negated in zip(wording.places, wording.negated, strict=True) if negated}
        clauses = [clause for place, clause in enumerate(wording.clauses) if place not in denied]
        closeness = [sum(map(self._closeness, clause.content)) for clause in clauses]
        if not any(closeness):
            return None
        clause = clauses[closeness.index(max(closeness))]
        cosines = self._signal_vectors @ self._meanings.of(clause.text)
        phrase, value = self._signals[int(cosines.argmax())]
        if cosines.max() < _NEAR_CLAUSE or any(map(is_negation, wording_of(phrase).words)):
            return None
        return Reading(value, f"'{clause.text}' is like '{phrase}'", UNSURE)

    def _word_closeness(self, word: str) -> float:
        cosine = float((self._word_vectors @ self._meanings.of(word)).max(initial=0))
        return cosine if cosine >= _NEAR_WORD else 0

    @cached_property
    def _signal_vectors(self) -> Vectors:
        return self._meanings.rows([phrase for phrase, _ in self._signals])

    @cached_property
    def _word_vectors(self) -> Vectors:
        words = {word for phrase, _ in self._signals for word in wording_of(phrase).words if is_content(word)}
        return self._meanings.rows(sorted(words))


class NumberReader:
    """The number in digits that stands nearest to a signal, in its clause."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._phrases = Phrases((phrase, True) for phrase in field.signals.get(True, [field.name.replace("_", " ")]))

    def read(self, wording: Wording) -> Reading:
        numbers = [index for index, word in enumerate(wording.words) if _is_number(word)]
        pairs = [
            (min(abs(index - hit.span[0]), abs(index - hit.span[-1])), index, hit.phrase)
            for hit in self._phrases.find(wording)
            for index in numbers
            if wording.places[index] == hit.clause and not hit.negated
        ]
        if not pairs:
            return unsignalled(self._field)
        _, index, phrase = min(pairs)
        number = float(wording.words[index].replace(",", ""))
        return Reading(int(number) if number.is_integer() else number, f"beside '{phrase}'", UNSURE)


def _is_number(word: str) -> bool:
    return len(word) < 16 and word.lstrip("-").replace(",", "").replace(".", "").isdecimal()
