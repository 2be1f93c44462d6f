"""F1 by level, error kinds and validity, from a model's first answers to labelled examples."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphsvc.llm.examples import Labelled
from graphsvc.llm.grading import facts
from graphsvc.llm.replies import Outcome

LEAST_VALIDITY = 0.995


@dataclass(frozen=True)
class Score:
    expected: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Mistake:
    example: Labelled
    outcome: Outcome


@dataclass(frozen=True)
class Evaluation:
    examples: int
    validity: float  # The share of answers that were valid at the first try.
    overall: Score
    levels: dict[str, Score]
    errors: dict[str, int]

    @property
    def sound(self) -> bool:
        return self.validity >= LEAST_VALIDITY


def scored(examples: Sequence[Labelled], outcomes: Sequence[Outcome], graded: Sequence[str]) -> Evaluation:
    """An invalid answer misses all that it should have said."""
    tallies: dict[int | None, Counter[str]] = defaultdict(Counter)
    errors: Counter[str] = Counter()
    for example, outcome in zip(examples, outcomes, strict=True):
        errors["invalid"] += bool(outcome.fault)
        for result, level in _results(example, outcome, graded):
            tallies[example.level if level is None else level][result] += 1
            if result != "right" and not outcome.fault:
                errors[f"{result} ({example.kind})" if example.kind else result] += 1
    return Evaluation(
        examples=len(examples),
        validity=1 - errors["invalid"] / len(examples),
        overall=_score(sum(tallies.values(), Counter())),
        levels={str(level): _score(tallies[level]) for level in sorted(tallies, key=str) if level is not None},
        errors=dict((+errors).most_common()),
    )


def mistakes(examples: Sequence[Labelled], outcomes: Sequence[Outcome], graded: Sequence[str]) -> list[Mistake]:
    return [
        Mistake(example, outcome)
        for example, outcome in zip(examples, outcomes, strict=True)
        if outcome.fault or any(result != "right" for result, _ in _results(example, outcome, graded))
    ]


def _results(example: Labelled, outcome: Outcome, graded: Sequence[str]) -> Iterator[tuple[str, int | None]]:
    known, given = facts(example.answer, graded), {} if outcome.fault else facts(outcome.answer, graded)
    for fact, level in known.items():
        if fact not in given:
            yield "missed", level
        else:
            yield "right" if level in (None, given[fact]) else "wrong level", level
    yield from (("spurious", level) for fact, level in given.items() if fact not in known)


def _score(tally: Counter[str]) -> Score:
    """A term at the wrong level counts against both precision and recall."""
    right = tally["right"]
    expected, given = (right + tally["wrong level"] + tally[error] for error in ("missed", "spurious"))
    f1 = 2 * right / (expected + given) if expected or given else 1.0
    return Score(expected, right / max(given, 1), right / max(expected, 1), f1)
