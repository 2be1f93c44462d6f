"""A mode's function and domain: from a role map, else from the words that it uses of itself."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pydantic import Field, field_validator

from graphsvc.errors import InputError
from graphsvc.language.normalise import fold
from graphsvc.merge.modes.documents import read_documents
from graphsvc.merge.modes.records import Mode, Role
from graphsvc.system.resources import ONTOLOGY, word_lines
from graphsvc.system.validation import Strict, unknown_name, validated

log = logging.getLogger(__name__)

_WORD = re.compile(r"[^\W_]+")
_OPENING_WORDS = 45  # A role definition names the role first, and its side duties later.
_TITLE, _HEAD, _OPENING = 4.0, 1.5, 1.0  # A cue's weight in the title, more at its end, and in the opening.
_WEAK = 0.4
# What a mode is taken for until its cues outweigh this. Roo is a tool for programmers.
_SOFTWARE, _BUILDER, _ADVISER = ("software", 1.9), ("build", 0.9), ("advise", 0.9)
_PROFESSIONS = ("business", "finance", "health", "law")  # Here a plain specialist gives advice.


class Assignment(Strict):
    function: str | None = None
    domain: str | None = None
    name: str | None = None
    esco: str | None = None  # An occupation's label or URI.


class RoleMap(Strict):
    functions: dict[str, str] = Field(default_factory=dict)  # Each with the noun for one who does it.
    domains: dict[str, str] = Field(default_factory=dict)
    modes: dict[str, Assignment] = Field(default_factory=dict)

    @field_validator("modes", mode="before")
    @classmethod
    def _allow_a_bare_function(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {slug: {"function": role} if isinstance(role, str) else role for slug, role in given.items()}

    def title(self, function: str, domain: str) -> str:
        return f"{self.domains[domain]} {self.functions[function]}"


def read_role_map(path: Path | None, modes: Sequence[Mode]) -> RoleMap:
    """The default map, with the user's over it."""
    default = _read(ONTOLOGY / "role-map.yaml")
    if path is None:
        return default
    own = _read(path)
    both = default.model_copy(update={part: getattr(default, part) | entries for part, entries in own})
    for slug, given in own.modes.items():
        for kind, name, known in (("function", given.function, both.functions), ("domain", given.domain, both.domains)):
            if name and name not in known:
                raise InputError(f"{path}: {slug}: {unknown_name(kind, name, known)} Declare a new one under {kind}s.")
    if unused := sorted(own.modes.keys() - {mode.slug for mode in modes}):
        log.warning("%s names modes that no source has: %s.", path, ", ".join(unused))
    return both


def role_of(mode: Mode, role_map: RoleMap) -> Role:
    given = role_map.modes.get(mode.slug, Assignment())
    domain, sure_of_domain = (given.domain, 1.0) if given.domain else _likeliest(mode, "domains", *_SOFTWARE)
    presumed = _ADVISER if domain in _PROFESSIONS else _BUILDER
    function, sure_of_function = (given.function, 1.0) if given.function else _likeliest(mode, "functions", *presumed)
    name = given.name or role_map.title(function, domain)
    decided_by = "role map" if given.function or given.domain else "rules"
    return Role(function, domain, name, round(min(sure_of_function, sure_of_domain), 3), decided_by)


def opening(mode: Mode) -> str:
    return " ".join(mode.role_definition.split()[:_OPENING_WORDS])


def _read(path: Path) -> RoleMap:
    match read_documents(path):
        case [dict(document)]:
            wrapped = any(isinstance(document.get(part), dict) for part in RoleMap.model_fields)
            return validated(RoleMap, document if wrapped else {"modes": document}, str(path))
    raise InputError(f"{path}: expected one mapping from modes' slugs to roles, such as 'tdd: test'.")


def _likeliest(mode: Mode, kind: str, presumed: str, floor: float) -> tuple[str, float]:
    name = _WORD.findall(fold(mode.name.partition("(")[0]))
    title = [*name, *_WORD.findall(fold(mode.slug))]
    in_name = [cue for word in name for cue in _cues(word, kind)]
    scores: dict[str, float] = defaultdict(float)
    for words, weight in ((title, _TITLE), (_WORD.findall(fold(opening(mode))), _OPENING)):
        for meaning, _, strength in sorted({cue for word in words for cue in _cues(word, kind)}):
            scores[meaning] += weight * strength
    if in_name and kind == "functions":
        scores[in_name[-1][0]] += _HEAD * in_name[-1][2]
    scores[presumed] = max(scores[presumed], floor)
    (best, score), *others = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
    return best, score / (score + (others[0][1] if others else 0) + 1)


@cache
def _cues(word: str, kind: str) -> tuple[tuple[str, str, float], ...]:
    """What the word points to, by which cue, and how strongly."""
    return tuple(
        (meaning, cue, _WEAK if cue.startswith("~") else 1.0)
        for meaning, _, cues in (line.partition(": ") for line in word_lines(f"modes/{kind}"))
        for cue in cues.split()
        if (word.startswith(cue.strip("~*")) if cue.endswith("*") else word == cue.lstrip("~"))
    )
