"""Roo's tool groups and their file restrictions."""

import re
import warnings
from collections.abc import Iterable, Sequence

from graphsvc.merge.modes.records import Mode, Permission
from graphsvc.system.validation import Strict, unknown_name

GROUPS = ("read", "edit", "browser", "command", "mcp", "modes")
_ESCAPE_OR_CLASS = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]", re.DOTALL)
_GROUP_OPENING = re.compile(r"\(\?(?:[:=!]|<[=!]|<[A-Za-z_$][\w$]*>)")
_ONLY_PYTHON = re.compile(r"\(\?|[*+?]\+|\d,?\}\+")
_NAMES_A_GROUP = re.compile(r"\\[1-9k]|\(\?<[^=!]")


class _Options(Strict):
    fileRegex: str | None = None
    description: str | None = None


def read_permissions(entries: object) -> tuple[Permission, ...]:
    """Raises ValueError for what Roo would refuse, and for a misspelt restriction, which Roo would ignore."""
    if not isinstance(entries, list):
        raise ValueError("must be a list, such as [read, edit], or [] for no tools")
    permissions = tuple(map(_permission, entries))
    if len({permission.group for permission in permissions}) < len(permissions):
        raise ValueError("a tool group appears twice")
    return permissions


def as_groups(permissions: Sequence[Permission]) -> list[object]:
    """The permissions as Roo writes them."""
    options = [{"fileRegex": each.file_regex, "description": each.description} for each in permissions]
    given = [{key: value for key, value in each.items() if value} for each in options]
    return [[each.group, own] if own else each.group for each, own in zip(permissions, given, strict=True)]


def can_widen(mode: Mode) -> bool:
    """A pattern that names or numbers its groups changes meaning when it is joined to another."""
    return not any(_NAMES_A_GROUP.search(permission.file_regex) for permission in mode.permissions)


def united(modes: Iterable[Mode]) -> tuple[Permission, ...]:
    """Just what one or another of the modes may do."""
    held = [permission for mode in modes for permission in mode.permissions]
    return tuple(_widest(own) for group in GROUPS if (own := [each for each in held if each.group == group]))


def gained(mode: Mode, merged: Mode) -> list[Permission]:
    return [permission for permission in merged.permissions if permission not in mode.permissions]


def _widest(permissions: list[Permission]) -> Permission:
    patterns = sorted({permission.file_regex for permission in permissions})
    kept = patterns[:1] if patterns[0] == "" else patterns
    descriptions = sorted({each.description for each in permissions if each.file_regex in kept} - {""})
    pattern = kept[0] if len(kept) == 1 else "|".join(f"(?:{pattern})" for pattern in kept)
    return Permission(permissions[0].group, pattern, "; ".join(descriptions))


def _permission(entry: object) -> Permission:
    match entry:
        case str(group):
            options = _Options()
        case [str(group), dict(given)]:
            options = _Options.model_validate(given)
        case _:
            raise ValueError("each entry is a tool group, or a pair such as [edit, {fileRegex: ...}]")
    if group not in GROUPS:
        raise ValueError(unknown_name("tool group", group, GROUPS))
    if options.fileRegex and not _is_javascript_pattern(options.fileRegex):
        raise ValueError(f"the fileRegex '{options.fileRegex}' is not a JavaScript regular expression")
    return Permission(group, options.fileRegex or "", options.description or "")


def _is_javascript_pattern(pattern: str) -> bool:
    """Checks the structure, on which the two languages agree. One bad pattern makes Roo refuse the whole file."""
    outline = _GROUP_OPENING.sub("(", _ESCAPE_OR_CLASS.sub("x", pattern))
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(outline)
    except (re.error, RecursionError, OverflowError):
        return False
    return not _ONLY_PYTHON.search(outline)
