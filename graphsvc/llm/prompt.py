"""Prompt files. `prompts/README.md` has the format."""

import tomllib
from functools import cache
from typing import Any

from pydantic import Field

from graphsvc.errors import InputError
from graphsvc.system.resources import PROMPTS
from graphsvc.system.validation import Strict, unknown_name, validated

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

    @property
    def wording(self) -> Variant:
        return Variant(instructions=self.instructions, examples=self.examples)

    def worded(self, name: str, variant: Variant) -> "Prompt":
        return self.model_copy(update={"variant": name} | {part: text for part, text in variant if text is not None})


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
