"""Comparing an answer with a known one, on the fields that the prompt file names."""

from collections.abc import Iterator, Sequence
from typing import Any

# A graded path and one value found there.
Fact = tuple[str, str]
_CLOSE_ENOUGH = 0.75


def facts(answer: object, graded: Sequence[str]) -> dict[Fact, int | None]:
    """What an answer asserts, each with the `level` that stands beside it. False, null and "" assert nothing."""
    return {
        (path, " ".join(str(value).casefold().split())): level
        for path in graded
        for value, level in _values(answer, path.split("."), None)
        if value is not None and value is not False and value != ""
    }


def agreement(given: object, known: object, graded: Sequence[str]) -> float:
    """F1 between two answers' facts."""
    ours, theirs = facts(given, graded).keys(), facts(known, graded).keys()
    return 2 * len(ours & theirs) / (len(ours) + len(theirs)) if ours or theirs else 1.0


def agrees(given: object, known: object, graded: Sequence[str]) -> bool:
    return agreement(given, known, graded) >= _CLOSE_ENOUGH


def _values(node: Any, path: Sequence[str], level: int | None) -> Iterator[tuple[object, int | None]]:
    if isinstance(node, list | tuple):
        for member in node:
            yield from _values(member, path, level)
    elif not path:
        yield node, level
    elif isinstance(node, dict):
        yield from _values(node.get(path[0]), path[1:], node.get("level", level))
