"""Filtering items and reading their fields: from given labels, or from signals and a model."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from graphsvc.language.normalise import fold
from graphsvc.rubric.fields import Field, Reading, allowed
from graphsvc.rubric.interpreter import Readings
from graphsvc.rubric.program import Program
from graphsvc.rubric.seed import Detector
from graphsvc.rubric.subjects import Item, Subject

if TYPE_CHECKING:
    from graphsvc.llm import Model


def extract(program: Program, subjects: Sequence[Subject], model: "Model | None" = None) -> list[Readings]:
    """Each distinct text is read once."""
    relevant = _relevant(program, subjects)
    texts = sorted({item.text for items in relevant for item in items})
    read: dict[str, dict[str, Reading]] = {text: {} for text in texts}
    if program.fields and texts:
        from graphsvc.rubric.local import read_fields

        read = dict(zip(texts, read_fields(texts, list(program.fields.values())), strict=True))
        if model:
            from graphsvc.rubric.asking import ask_doubtful

            read |= ask_doubtful(read, program.fields, model)
    return [{item.id: read[item.text] for item in items} for items in relevant]


def from_labels(program: Program, subjects: Sequence[Subject], unlabelled: Collection[str] = ()) -> list[Readings]:
    """A label that is null, or one of `unlabelled`, gives the field's default."""
    fields = program.fields.items()
    return [
        {item.id: {name: _labelled(item, field, unlabelled) for name, field in fields} for item in items}
        for items in _relevant(program, subjects)
    ]


def _labelled(item: Item, field: Field, unlabelled: Collection[str]) -> Reading:
    labels = {key.casefold(): label for key, label in item.labels.items()} if isinstance(item.labels, Mapping) else {}
    if field.name.casefold() not in labels:
        return Reading(None, "its labels lack this field")
    if (label := labels[field.name.casefold()]) is None or str(label) in unlabelled:
        return Reading(field.default, "not labelled")
    try:
        return Reading(allowed(label, field.values), "labelled")
    except ValueError as error:
        return Reading(None, f"{error} (if it stands for no label, name it with --unlabelled)")


def _relevant(program: Program, subjects: Sequence[Subject]) -> list[list[Item]]:
    tests = [_test(detector) for detector in program.seed.filtering.relevance_detectors]
    return [
        [item for item in subject.items if not tests or any(test(item.text) for test in tests)] for subject in subjects
    ]


def _test(detector: Detector) -> Callable[[str], bool]:
    prepared = str if detector.case_sensitive else fold
    # Folding trims a pattern, but the space in " nut" is meant.
    patterns = [prepared(f"|{pattern}|")[1:-1] for pattern in detector.patterns]
    words = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, patterns))})(?!\w)")

    def passes(text: str) -> bool:
        text = f" {prepared(text)} "
        return any(pattern in text for pattern in patterns) and (detector.type != "word" or bool(words.search(text)))

    return passes
