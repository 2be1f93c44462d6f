"""Conditions that can never hold. A condition is called impossible only after every case has been tried."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product

from graphsvc.rubric.fields import Field
from graphsvc.rubric.formula.computing import holds
from graphsvc.rubric.formula.tree import NULL, Formula, FormulaError
from graphsvc.rubric.steps import Step

Domains = Mapping[str, Sequence[object]]

_MOST_WORK = 20_000  # Cases, times the condition's size.
_PLAIN = {"and", "or", "not", "compare", "name", "literal", "list"}


def impossibilities(step: Step, fields: Mapping[str, Field], steps: Mapping[str, Step]) -> Iterator[str]:
    domains: dict[str, Sequence[object]] = {
        name: texts for name in step.names if name in steps and (texts := _outcomes(steps[name].formula))
    }
    if step.operation:
        domains |= {name: field.values for name, field in fields.items() if field.values}
    if strays := [*_stray_values(step.condition, domains), *_stray_values(step.formula, domains)]:
        yield from strays
    elif not _possible([step.condition], domains):
        yield "no item can meet this condition"
    elif _has_dead_branch(step.formula, [], domains):
        yield "one of its if-conditions can never hold. Check the order of the thresholds"


def _outcomes(formula: Formula) -> list[str]:
    """The texts that a formula chooses among, if it gives nothing else."""
    if formula.kind == "if":
        chosen, other = map(_outcomes, formula.parts[1:])
        return chosen + other if chosen and other else []
    return [formula.value] if formula.kind == "literal" and isinstance(formula.value, str) else []


def _comparisons(formula: Formula) -> Iterator[tuple[Formula, str, Formula]]:
    for part in formula.walk():
        if part.kind == "compare":
            for (left, right), sign in zip(pairwise(part.parts), part.value, strict=True):
                yield left, sign, right


def _stray_values(formula: Formula, domains: Domains) -> Iterator[str]:
    for left, sign, right in _comparisons(formula):
        if left.kind == "name" and sign[0] in "<>" and any(isinstance(v, str) for v in domains.get(left.value, ())):
            yield f"the values of {left.value} have no order. List the ones that count"
        if left.kind == "name" and left.value in domains and (sign in ("==", "!=") or right.kind == "list"):
            values = domains[left.value]
            for part in right.parts if right.kind == "list" else [right]:
                if part.kind == "literal" and part != NULL and _folded(part.value) not in map(_folded, values):
                    yield f"{left.value} is never {part.value!r}. Its values: {', '.join(map(str, values))}"


def _folded(value: object) -> object:
    return value.casefold() if isinstance(value, str) else value


def _has_dead_branch(formula: Formula, given: list[Formula], domains: Domains) -> bool:
    if formula.kind != "if":
        return any(_has_dead_branch(part, given, domains) for part in formula.parts)
    condition, chosen, other = formula.parts
    return (
        not _possible([*given, condition], domains)
        or _has_dead_branch(chosen, [*given, condition], domains)
        or _has_dead_branch(other, [*given, Formula("not", (condition,))], domains)
    )


def _possible(conditions: list[Formula], domains: Domains) -> bool:
    """Names compared only with numbers are tried at, between and beyond those numbers."""
    whole = Formula("and", tuple(filter(_is_plain, conditions)))
    bounds = sorted({0, *(part.value for part in whole.walk() if type(part.value) in (int, float))})
    numbers = [bounds[0] - 1, *bounds, *((low + high) / 2 for low, high in pairwise(bounds)), bounds[-1] + 1]
    cases = {name: domains.get(name, numbers) for name in whole.names}
    if math.prod(map(len, cases.values())) * len(list(whole.walk())) > _MOST_WORK:
        return True
    try:
        return any(holds(whole, dict(zip(cases, case, strict=True)).__getitem__) for case in product(*cases.values()))
    except FormulaError:
        return True


def _is_plain(condition: Formula) -> bool:
    simple = all(part.kind in _PLAIN and part != NULL for part in condition.walk())
    related = any(left.names and right.names for left, _, right in _comparisons(condition))
    return simple and not related and bool(condition.names)
