"""What is extracted from each item."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graphsvc.rubric.seed import FieldDefinition, Value
from graphsvc.system.resources import word_list
from graphsvc.system.validation import unknown_name

SIGNALS_FOR = "signals_for_"
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


@dataclass(frozen=True)
class Field:
    """A number has no `values`, and its signals stand under True. `about` names the topic of an opinion."""

    name: str
    values: tuple[Value, ...]
    default: Value | None
    signals: Mapping[Value, tuple[str, ...]]
    about: tuple[str, ...]
    written: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Reading:
    """One field of one item. Where it has no value, `reason` says what failed."""

    value: Value | None
    reason: str
    confidence: float = 1.0


def field_of(name: str, definition: FieldDefinition) -> Field:
    """Raises ValueError for a definition that cannot work."""
    if definition.type == "enum" and not definition.values:
        raise ValueError("an enum needs values")
    values = (False, True) if definition.type == "boolean" else tuple(definition.values)
    rules = (definition.model_extra or {}) | definition.extraction_rules
    signals: dict[Value, tuple[str, ...]] = {}
    for key, phrases in rules.items():
        if key == "signals" and definition.type != "enum":
            signals[True] = _phrases(key, phrases)
        elif key.lower().startswith(SIGNALS_FOR):
            signals[allowed(key[len(SIGNALS_FOR) :], values)] = _phrases(key, phrases)
    if definition.default is None:
        empty = (value for value in values if value is False or _key(value) in word_list("rubric/empty_values"))
        default = next(empty, None)
    else:
        default = allowed(definition.default, values)
    about = _phrases("about", rules.get("about", []))
    return Field(name, values, default, signals, about, definition.model_dump(exclude_unset=True))


def allowed(given: object, values: tuple[Value, ...] | list[Value]) -> Value:
    """The value that `given` spells. With no values, any number."""
    if not values:
        if isinstance(given, int | float) and math.isfinite(given):
            return given
        raise ValueError(f"{given!r} is not a number")
    for value in values:
        if _key(value) == _key(given) or value is _TRUTHS.get(_key(given)):
            return value
    raise ValueError(unknown_name("value", str(given), map(str, values)).rstrip("."))


def _key(value: object) -> str:
    return str(value).strip().casefold().replace("_", " ").replace("-", " ")


def _phrases(key: str, given: object) -> tuple[str, ...]:
    phrases = given.split(",") if isinstance(given, str) else given
    if not isinstance(phrases, list) or not all(isinstance(phrase, str) and phrase.strip() for phrase in phrases):
        raise ValueError(f"{key} must be a list of phrases")
    return tuple(phrase.strip() for phrase in phrases)
