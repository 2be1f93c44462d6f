"""Aggregating and calculating one subject's values, with their trace."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from graphsvc.rubric.fields import Reading
from graphsvc.rubric.formula.computing import calculated, compute, holds
from graphsvc.rubric.formula.functions import FUNCTIONS, finite, shown
from graphsvc.rubric.formula.tree import FormulaError
from graphsvc.rubric.program import Program
from graphsvc.rubric.scope import Inherited, Scope
from graphsvc.rubric.seed import Value
from graphsvc.rubric.steps import Step
from graphsvc.rubric.subjects import Subject

# For each item that passed the filter, by id: its fields, by name.
Readings = Mapping[str, Mapping[str, Reading]]


@dataclass(frozen=True, slots=True)
class Trace:
    """How one value came about. `items` has what each item added to an aggregation, by id."""

    value: Value | None
    formula: str
    inputs: Mapping[str, Any]
    items: Mapping[str, Value] | None = None
    error: str = ""

    @property
    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"value": self.value, "formula": self.formula, "inputs": self.inputs}
        if self.items is not None:
            record |= {"items": list(self.items), "terms": list(self.items.values())}
        return record | ({"error": self.error} if self.error else {})


@dataclass(frozen=True, slots=True)
class Score:
    """A value that failed is None, and `error` says why."""

    subject: Subject
    values: Mapping[str, Any]
    trace: Mapping[str, Trace]
    readings: Readings
    error: str = ""

    @property
    def record(self) -> dict[str, Any]:
        trace = {name: step.record for name, step in self.trace.items()}
        record = {"subject": self.subject.name, "values": self.values, "trace": trace, "items": self.readings}
        return record | ({"error": self.error} if self.error else {})


def interpret(program: Program, subject: Subject, readings: Readings) -> Score:
    scope = Scope(subject, program.constants)
    errors = [
        f"item {item}, {name}: {reading.reason}"
        for item, fields in readings.items()
        for name, reading in fields.items()
        if reading.value is None
    ]
    trace = {}
    for name, step in program.steps.items():
        scope.used = {}
        try:
            terms = _terms(step, scope, readings) if step.operation else None
            value = _single(compute(step.formula, scope.of_subject)) if terms is None else _summary(step, terms)
        except FormulaError as error:
            scope.failed.add(name)
            trace[name] = Trace(None, step.text, scope.used, error=str(error))
            errors += [] if isinstance(error, Inherited) else [f"{name}: {error}"]
        else:
            scope.values[name] = value
            trace[name] = Trace(value, step.text, scope.used, terms)
    values = {name: scope.values.get(name) for name in program.reported}
    more = f" (and {len(errors) - 1} more; see the trace)" if len(errors) > 1 else ""
    return Score(subject, values, trace, readings, errors[0] + more if errors else "")


def _terms(step: Step, scope: Scope, readings: Readings) -> dict[str, Value]:
    terms = {}
    for item in scope.subject.items:
        if step.unfiltered or item.id in readings:
            names = partial(scope.of_item, item, readings.get(item.id, {}))
            try:
                if holds(step.condition, names):
                    terms[item.id] = _single(compute(step.formula, names))
            except FormulaError as error:
                raise type(error)(f"item {item.id}: {error}") from None
    return terms


def _summary(step: Step, terms: Mapping[str, Value]) -> Value:
    if not terms and step.default is not None:
        return step.default
    if step.operation in ("count", "distinct"):
        return len(terms if step.operation == "count" else set(terms.values()))
    if not terms and step.operation != "sum":
        raise FormulaError(f"no item meets the condition, so there is no {step.operation}. Give it a default")
    return calculated(step.operation, FUNCTIONS[step.operation].compute, list(terms.values()))


def _single(value: object) -> Value:
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return finite(value)
    raise FormulaError(f"gives {shown(value)}, not a number, a text or a truth value")
