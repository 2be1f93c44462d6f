"""Fields whose values include a good and a bad one: what each clause speaks of, and how."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from graphsvc.language.embeddings import Vectors
from graphsvc.rubric.fields import Field, Reading
from graphsvc.rubric.seed import Value
from graphsvc.rubric.signals.choices import SURE, UNSURE, quoted, unsignalled
from graphsvc.rubric.signals.meaning import Meanings
from graphsvc.rubric.signals.shares import shares_of
from graphsvc.rubric.signals.topics import Topics
from graphsvc.rubric.signals.wording import Hit, Phrases, Wording, stem
from graphsvc.system.resources import word_lines, word_list

_SIGNAL = 1.5  # A seed's signal, against 1 for a general word of praise or blame.
_LEANING = 5  # From a cosine to the scale of those weights.


def poles(field: Field) -> tuple[Value, Value] | None:
    """None unless every other value is the default or lies between the two."""
    spelt = {str(value).casefold(): value for value in field.values}
    stated = {name for name, value in spelt.items() if value != field.default} - word_list("rubric/middles")
    for pair in word_lines("rubric/poles"):
        good, bad = pair.split()
        if good in spelt and bad in spelt and stated <= {good, bad}:
            return spelt[good], spelt[bad]
    return None


@cache
def _general_words() -> Phrases[int]:
    return Phrases(
        (word, sign) for name, sign in (("praise", 1), ("blame", -1)) for word in word_lines(f"rubric/{name}")
    )


@dataclass(frozen=True, slots=True)
class _Vote:
    weight: float
    reason: str


class OpinionReader:
    """The fields are read together, because a clause about one of them is not about the others."""

    def __init__(self, fields: Sequence[Field], meanings: Meanings) -> None:
        self._fields, self._meanings = fields, meanings
        self._general = {stem(word) for word in word_list("rubric/praise") | word_list("rubric/blame")}
        self._topics = Topics(fields, self._general, meanings)
        self._signals = {
            field.name: Phrases((phrase, value) for value, own in field.signals.items() for phrase in own)
            for field in fields
        }

    def read(self, wording: Wording) -> dict[str, Reading]:
        if not self._fields:
            return {}
        topics, naming = self._topics.of(wording)
        hits = {
            name: [hit for hit in phrases.find(wording) if not naming.issuperset(hit.span)]
            for name, phrases in self._signals.items()
        }
        shares = shares_of(wording, topics, hits, self._general)
        shares |= {name: dict.fromkeys(range(len(wording.clauses)), 1.0) for name in self._topics.boundless}
        general = list(_general_words().find(wording))
        return {f.name: self._reading(f, wording, shares[f.name], hits[f.name], general) for f in self._fields}

    def _reading(
        self, field: Field, wording: Wording, shares: dict[int, float], hits: list[Hit[Value]], general: list[Hit[int]]
    ) -> Reading:
        good, bad = poles(field) or ("", "")
        hits = [hit for hit in hits if hit.clause in shares]
        if special := [hit for hit in hits if hit.meaning not in (good, bad, field.default) and not hit.negated]:
            return Reading(special[-1].meaning, quoted(special[-1:]), UNSURE)
        covered = {index for hit in hits for index in hit.span}
        signs = {good: _SIGNAL, bad: -_SIGNAL}
        signed: list[tuple[Hit[Any], float]] = [(hit, signs[hit.meaning]) for hit in hits if hit.meaning in signs]
        signed += [(hit, hit.meaning) for hit in general if covered.isdisjoint(hit.span)]
        votes = [
            _Vote(_weight(hit.negated, sign) * shares[hit.clause], f"{'negated ' * hit.negated}'{hit.phrase}'")
            for hit, sign in signed
            if hit.clause in shares
        ]
        spoken = sum(vote.weight for vote in votes)
        if abs(spoken) < 0.5 and (leaning := self._leaning(wording, shares)):
            votes.append(leaning)
        if not (balance := sum(vote.weight for vote in votes)):
            return unsignalled(field)
        agreeing = [vote.reason for vote in votes if vote.weight * balance > 0]
        sure = len(agreeing) == len(votes) and abs(spoken) >= 1 and not any(hit.negated for hit in hits)
        return Reading(good if balance > 0 else bad, ", ".join(dict.fromkeys(agreeing)), SURE if sure else UNSURE)

    def _leaning(self, wording: Wording, shares: dict[int, float]) -> _Vote | None:
        """Where no word decides, the statements on the topic lean to praise or blame as a whole."""
        named = [place for place, share in shares.items() if share >= 1]
        statements = {wording.clauses[place].statement for place in named}
        if not statements:
            return None
        text = " ".join(clause.text for clause in wording.clauses if clause.statement in statements)
        axis, middle = self._axis
        return _Vote((float(axis @ self._meanings.of(text)) - middle) * _LEANING, f"the sense of '{text}'")

    @cached_property
    def _axis(self) -> tuple[Vectors, float]:
        """The direction from blame to praise, and the point half way along it."""
        praise, blame = (self._meanings.rows(word_lines(f"rubric/{name}")).mean(axis=0) for name in ("praise", "blame"))
        axis = (praise - blame) / float((praise - blame) @ (praise - blame)) ** 0.5
        return axis, float(axis @ (praise + blame)) / 2


def _weight(negated: bool, sign: float) -> float:
    """Negated praise is blame, but "not bad" is only faint praise."""
    return sign if not negated else -sign if sign > 0 else -sign / 2
