"""How much each clause counts for each opinion field."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from graphsvc.rubric.seed import Value
from graphsvc.rubric.signals.wording import Clause, Hit, Wording, stem

# A clause that names the field counts 1.
_HINTED = 0.7
_JOINED = 0.9
_BEFORE, _AFTER = 0.8, 0.5  # The topic stands elsewhere in the statement.
_CARRIED = 0.4  # It stands in an earlier statement.
_CONTRAST = 1.3  # What follows "but" is the writer's point.
_REACH = 5


def shares_of(
    wording: Wording, topics: Sequence[Mapping[str, bool]], hits: Mapping[str, list[Hit[Value]]], general: set[str]
) -> dict[str, dict[int, float]]:
    """By field and clause. `general` holds the stems of praise and blame, which say nothing of the topic."""
    clauses = wording.clauses
    signalled: list[dict[str, int]] = [{} for _ in clauses]
    claimed: list[set[str]] = [set() for _ in clauses]
    for name, own in hits.items():
        for hit in own:
            claimed[hit.clause].add(name)
            if len(hit.span) > 1 or wording.stems[hit.span[0]] not in general:
                signalled[hit.clause][name] = max(len(hit.span), signalled[hit.clause].get(name, 0))
    spoken = list(map(_spoken, topics, signalled))
    shares: dict[str, dict[int, float]] = defaultdict(dict)
    for place, clause in enumerate(clauses):
        unshared = dict.fromkeys(claimed[place], _HINTED) if len(claimed[place]) == 1 else {}
        for name, share in (spoken[place] or _borrowed(clauses, spoken, place) or unshared).items():
            shares[name][place] = share * (_CONTRAST if clause.contrasts else 1)
    for first, second in pairwise(range(len(clauses))):
        for bare, other in ((first, second), (second, first)):
            if clauses[bare].statement == clauses[other].statement and _is_bare(clauses[bare], general):
                for name in () if signalled[bare] else spoken[bare]:
                    shares[name].setdefault(other, _JOINED * spoken[bare][name])
    return shares


def _spoken(topics: Mapping[str, bool], signalled: Mapping[str, int]) -> dict[str, float]:
    """A signal of one word yields to a named topic: "cold" is about food, but not in "cold service"."""
    if named := [name for name, outright in topics.items() if outright]:
        return {name: _HINTED for name, length in signalled.items() if length > 1} | dict.fromkeys(named, 1)
    return dict.fromkeys(signalled, 1) or dict.fromkeys(topics, _HINTED)


def _borrowed(clauses: Sequence[Clause], spoken: Sequence[Mapping[str, float]], place: int) -> dict[str, float]:
    """A clause that names nothing takes the nearest topic before it, or after it in its statement."""
    before = [other for other in range(max(place - _REACH, 0), place) if spoken[other]][-1:]
    after = [other for other in range(place, min(place + _REACH, len(clauses))) if spoken[other]][:1]
    for nearest, share in ((before, _BEFORE), (after, _AFTER), (before, _CARRIED)):
        for other in nearest:
            if share == _CARRIED or clauses[other].statement == clauses[place].statement:
                return {name: share * own for name, own in spoken[other].items()}
    return {}


def _is_bare(clause: Clause, general: set[str]) -> bool:
    """As "food" in "wonderful service and food", which shares its neighbour's verdict."""
    return len(clause.content) <= 2 and general.isdisjoint(map(stem, clause.content))
