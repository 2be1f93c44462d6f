"""A seed's aggregations and calculations as parsed steps."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson

from graphsvc.rubric.fields import Field, allowed
from graphsvc.rubric.formula.computing import COMPARISONS
from graphsvc.rubric.formula.functions import SUMMARIES
from graphsvc.rubric.formula.parsing import parse
from graphsvc.rubric.formula.tree import Formula, FormulaError, literal, named
from graphsvc.rubric.seed import Aggregation, Definition, Value
from graphsvc.system.validation import unknown_name

_SIGNS = (
    {sign: sign for sign in (*COMPARISONS, "in", "not in")}
    | {"eq": "==", "ne": "!=", "not": "!=", "not_in": "not in"}
    | {"gt": ">", "gte": ">=", "min": ">=", "lt": "<", "lte": "<=", "max": "<="}
)
_SIGNED = re.compile(r"([<>]=?|[=!]=)\s*(.+)")
_DATE = re.compile(r"\d{4}-\d\d")
_ALWAYS = literal(True)
_UNFILTERED = ("all_reviews", "all_items")


@dataclass(frozen=True, slots=True)
class Step:
    """With an `operation`, `formula` is computed for each item that meets `condition`."""

    name: str
    text: str
    formula: Formula
    operation: str = ""
    condition: Formula = _ALWAYS
    unfiltered: bool = False
    default: Value | None = None

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.condition.names, *self.formula.names]))


def step_of(name: str, definition: Aggregation | Definition | Value, fields: Mapping[str, Field]) -> Step:
    if isinstance(definition, Aggregation):
        return _aggregation(name, definition, fields)
    if isinstance(definition, Definition):
        return step_of(name, definition.formula, fields)
    return Step(name, str(definition), parse(definition) if isinstance(definition, str) else literal(definition))


def _aggregation(name: str, written: Aggregation, fields: Mapping[str, Field]) -> Step:
    operation: str = written.operation or written.type or ""
    text = written.field or written.formula
    formula = parse(text) if text else literal(1)
    if written.field and written.formula:
        raise FormulaError("give either field or formula")
    if written.formula and not operation:
        if formula.kind == "call" and formula.value in SUMMARIES and len(formula.parts) == 1:
            operation, formula = formula.value, formula.parts[0]
        elif written.condition is None:
            return Step(name, written.formula, formula)
    elif operation and text:
        text = f"{operation}({text})"
    if bool(text) != (operation not in ("", "count")):
        raise FormulaError("a count takes only a condition; anything else takes an operation, such as sum, and a field")
    unfiltered = written.source in _UNFILTERED
    text = f"{text or 'count'} of {'all ' * unfiltered}items"
    condition, worded = _condition(written.condition or {}, fields)
    text += f" where {worded}" if worded else ""
    return Step(name, text, formula, operation or "count", condition, unfiltered, written.default)


def _condition(written: Mapping[str, Any] | str, fields: Mapping[str, Field]) -> tuple[Formula, str]:
    if isinstance(written, str):
        return parse(written), written
    # Fields come first, so that only an item that matters needs a date.
    keys = sorted(written, key=lambda key: key not in fields)
    tests = [_test(key, sign, value, fields.get(key)) for key in keys for sign, value in _demands(written[key])]
    return Formula("and", tuple(test for test, _ in tests)), " and ".join(worded for _, worded in tests)


def _demands(wanted: Any) -> Iterator[tuple[str, Any]]:
    """From a value, a list of values, an object of operators, or text such as ">= 2023"."""
    if isinstance(wanted, str) and (match := _SIGNED.fullmatch(wanted)):
        wanted = {match[1]: float(match[2]) if match[2].isdecimal() and match[1][0] in "=!" else match[2].strip("'\"")}
    for written, value in (wanted if isinstance(wanted, dict) else {"==": wanted}).items():
        if (sign := _SIGNS.get(written.removeprefix("$"))) is None:
            raise FormulaError(unknown_name("operator", written, _SIGNS).rstrip("."))
        yield {"==": "in", "!=": "not in"}.get(sign, sign) if isinstance(value, list) else sign, value


def _test(key: str, sign: str, value: Any, field: Field | None) -> tuple[Formula, str]:
    if sign[0] in "<>" and isinstance(value, str) and not _DATE.match(value):
        right, worded = parse(value), value
    else:
        with suppress(ValueError):  # The check for impossible conditions names a stray value.
            value = allowed(value, field.values) if field else value
        right, worded = literal(value), orjson.dumps(value).decode()
    return Formula("compare", (named(key), right), (sign,)), f"{key} {sign} {worded}"
