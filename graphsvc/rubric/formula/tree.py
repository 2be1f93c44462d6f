"""A parsed formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


class FormulaError(ValueError):
    """A formula cannot be read or computed."""


@dataclass(frozen=True, slots=True)
class Formula:
    """`value` is a literal's value, a name, a function's name, or a comparison's operators."""

    kind: str
    parts: tuple["Formula", ...] = ()
    value: Any = None

    def walk(self) -> Iterator["Formula"]:
        waiting = [self]
        while waiting:
            yield (formula := waiting.pop())
            waiting += reversed(formula.parts)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(formula.value for formula in self.walk() if formula.kind == "name"))

    @property
    def depth(self) -> int:
        depth, layer = 0, [self]
        while layer:
            depth, layer = depth + 1, [part for formula in layer for part in formula.parts]
        return depth


NULL = Formula("literal")


def literal(value: object) -> Formula:
    if isinstance(value, list):
        return Formula("list", tuple(Formula("literal", value=member) for member in value))
    return Formula("literal", value=value)


def named(name: str) -> Formula:
    return Formula("name", value=name)
