"""Prompt files, and the variants of them that a workspace keeps. `prompts/README.md` has the format."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import Field

from graphsvc.errors import InputError
from graphsvc.system.files import read_json, write_file
from graphsvc.system.resources import PROMPTS
from graphsvc.system.validation import Strict, unknown_name, validated
from graphsvc.system.workspace import Workspace

DEFAULT = "default"


class Example(Strict):
    question: dict[str, Any]
    answer: dict[str, Any]


class Variant(Strict):
    """Another wording. What it leaves out stays as in the prompt file."""

    instructions: str | None = None
    examples: tuple[Example, ...] | None = None


class Prompt(Strict):
    key: str
    variant: str = DEFAULT
    version: int
    task: str | None = None
    stage: str
    per_call: int = Field(ge=1)
    answer_tokens: int = Field(ge=1)
    doubtful_below: float | None = None
    instructions: str
    graded: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()
    controls: tuple[Example, ...] = ()
    variants: dict[str, Variant] = Field(default_factory=dict)

    def worded(self, name: str, variant: Variant) -> "Prompt":
        return self.model_copy(update={"variant": name} | {part: text for part, text in variant if text is not None})


class SavedVariants(Strict):
    """A workspace's variants of one version of a prompt."""

    active: str = DEFAULT
    variants: dict[str, Variant] = Field(default_factory=dict)


def prompt_keys() -> list[str]:
    return sorted(f"{path.parent.name}/{path.stem}" for path in PROMPTS.glob("*/*.toml"))


@cache
def frame() -> dict[str, str]:
    """The wording that all prompts share."""
    return tomllib.loads((PROMPTS / "frame.toml").read_text(encoding="utf-8"))


@cache
def shipped_prompt(key: str) -> Prompt:
    if key not in prompt_keys():
        raise InputError(unknown_name("prompt", key, prompt_keys()))
    path = PROMPTS / f"{key}.toml"
    implied = {"key": key, "stage": path.parent.name}
    return validated(Prompt, implied | tomllib.loads(path.read_text(encoding="utf-8")), str(path))


def load_prompt(key: str, workspace: Workspace, variant: str | None = None) -> Prompt:
    """The named variant, or else the workspace's active one."""
    variants = variants_of(key, workspace)
    name = variant or saved_variants(key, workspace).active
    if name not in variants:
        raise InputError(f"{key}: {unknown_name('variant', name, variants)}")
    return shipped_prompt(key).worded(name, variants[name])


def variants_of(key: str, workspace: Workspace) -> dict[str, Variant]:
    return {DEFAULT: Variant()} | shipped_prompt(key).variants | saved_variants(key, workspace).variants


def saved_variants(key: str, workspace: Workspace) -> SavedVariants:
    path = _variants_file(key, workspace)
    return validated(SavedVariants, read_json(path), str(path)) if path.exists() else SavedVariants()


def save_variants(key: str, workspace: Workspace, saved: SavedVariants) -> None:
    workspace.folder()
    write_file(_variants_file(key, workspace), saved.model_dump_json(indent=2) + "\n")


def _variants_file(key: str, workspace: Workspace) -> Path:
    # A new version may ask something else, so it does not inherit the variants of the old one.
    return workspace.root / "prompts" / f"{key}.v{shipped_prompt(key).version}.json"
