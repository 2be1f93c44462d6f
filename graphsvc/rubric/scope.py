"""What a name in a formula stands for, on one subject."""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from graphsvc.language.normalise import label_key
from graphsvc.rubric.fields import Reading
from graphsvc.rubric.formula.computing import KEY_IN, Absent
from graphsvc.rubric.formula.functions import Table
from graphsvc.rubric.formula.tree import FormulaError
from graphsvc.rubric.subjects import DATED, ITEM_PREFIXES, SUBJECT_PREFIXES, Item, Subject

_SHORT_DATE = re.compile(r"\d{4}(-\d\d)?")


class Inherited(FormulaError):
    """An input failed. The cause is reported where it arose."""


class Scope:
    """`used` gathers the inputs of the step that is being computed."""

    def __init__(self, subject: Subject, constants: Mapping[str, Any]) -> None:
        self.subject = subject
        self.values = dict(constants)
        self.failed: set[str] = set()
        self.used: dict[str, Any] = {}

    def of_subject(self, name: str) -> object:
        if name in self.failed:
            raise Inherited(f"needs {name}, which failed")
        if name in self.values:
            value = self.values[name]
        elif name.startswith(KEY_IN):
            value = self._key_in(name.removeprefix(KEY_IN))
        elif (value := self.subject.attributes.get(_bare(name, SUBJECT_PREFIXES))) is None:
            raise Absent(f"the subject has no {_bare(name, SUBJECT_PREFIXES)}")
        self.used[name] = "a table" if isinstance(value, Table) else value
        return value

    def of_item(self, item: Item, readings: Mapping[str, Reading], name: str) -> object:
        key = _bare(name, ITEM_PREFIXES)
        if key in readings:
            if readings[key].value is None:
                raise Inherited(f"{key} could not be extracted")
            return readings[key].value
        if name in self.values or name in self.failed or name.startswith((KEY_IN, *SUBJECT_PREFIXES)):
            return self.of_subject(name)
        if key in item.details and key != "date":
            return item.details[key]
        if key in DATED:
            return self._dated(item, key)
        if name in self.subject.attributes and name not in self._item_keys:
            return self.of_subject(name)
        raise Absent(f"has no {key}")

    @cached_property
    def _item_keys(self) -> set[str]:
        return {key for item in self.subject.items for key in item.details}

    def _dated(self, item: Item, part: str) -> object:
        written = str(item.details.get("date", item.details.get("year", ""))).strip()
        if not written:
            raise Absent("has no date")
        whole = f"{written}-01-01"[:10] if _SHORT_DATE.fullmatch(written) else written
        try:
            date = datetime.fromisoformat(whole).date()
        except ValueError:
            raise FormulaError(f"its date '{written}' is not written as 2025-01-31") from None
        if part == "month" and len(written) == len("2025"):
            raise Absent("its date has no month")
        if part != "age":
            return date.isoformat() if part == "date" else getattr(date, part)
        if "current_year" not in self.values:
            raise FormulaError("its age needs overview.current_year")
        self.used["current_year"] = self.values["current_year"]
        return self.values["current_year"] - date.year

    def _key_in(self, table: str) -> object:
        """The attribute that the table is named after, else whatever of the subject's the table lists."""
        attributes = self.subject.attributes
        title = _spaced(table)
        if named := [key for key in sorted(attributes) if _spaced(key) in title]:
            return attributes[max(named, key=len)]
        held = (self.subject.name, *attributes.values())
        return sorted({key for value in held for key in self.values[table].matching(value)})


def _bare(name: str, prefixes: tuple[str, ...]) -> str:
    return name.partition(".")[2] if name.startswith(prefixes) else name


def _spaced(name: str) -> str:
    return f" {' '.join(map(label_key, name.split('_')))} "
