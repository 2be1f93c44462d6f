"""A question on its way through the privacy gate, and the quotes in its answer on their way back."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from graphsvc.language.personal_data import MASK
from graphsvc.language.privacy import public_address, public_text

_ADDRESSES = ("address", "url", "page", "file")
_LONGEST_BARE_VALUE = 40


def masked(document: Any) -> Any:
    """JSON as a model may see it."""
    return _mapped(document, _shown)


def unmasked(answer: object, question: object) -> Any:
    """The answer with each quote of a masked text as the question has it, so that spans are found there.

    The model's own sentences keep their masks: they may be published, and the gate knows a number by its context.
    """
    changed: dict[str, str] = {}

    def note(value: Any, name: str) -> Any:
        if isinstance(value, str) and (shown := _shown(value, name)) != value:
            changed[value] = str(shown)
        return value

    def restored(value: Any, _: str) -> Any:
        if not isinstance(value, str) or any(value in text for text in changed):
            return value
        return next(filter(None, (_quoted(value, shown, text) for text, shown in changed.items())), value)

    _mapped(question, note)
    return _mapped(answer, restored) if changed else answer


def _mapped(node: Any, change: Callable[[Any, str], Any], name: str = "") -> Any:
    """`change` gets each key and each plain value, with the name that it stands under."""
    if isinstance(node, Mapping):
        return {change(key, ""): _mapped(value, change, str(key)) for key, value in node.items()}
    if isinstance(node, list | tuple):
        return [_mapped(member, change, name) for member in node]
    return change(node, name) if isinstance(node, str | int) else node


@lru_cache(maxsize=8192, typed=True)
def _shown(value: str | int, name: str) -> str | int:
    text = str(value)
    shown = public_text(public_address(text) if name in _ADDRESSES and " " not in text else text)
    if shown == text and len(text) <= _LONGEST_BARE_VALUE and name[:1].isalpha() and re.search(r"\d\d", text):
        cue = f"{name.replace('_', ' ')}: "  # Only its name tells that {"phone": 5550142} is one.
        shown = told.removeprefix(cue) if (told := public_text(cue + text)).startswith(cue) else text
    return value if shown == text else shown


def _quoted(quote: str, shown: str, text: str) -> str | None:
    """The stretch of `text` that `quote` is of `shown`. Models miscount a mask's characters."""
    pattern = f"{MASK}+".join(map(re.escape, re.split(f"{MASK}+", quote)))
    found = re.search(pattern, shown) if len(shown) == len(text) else None  # An address is shortened, not masked.
    return text[found.start() : found.end()] if found else None
