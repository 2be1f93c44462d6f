"""Passages, links and the scale of weights."""

from dataclasses import dataclass
from typing import Literal

# In order of priority: a link gets the first type that fits.
LinkType = Literal["ELABORATES", "REVISION_OF", "TESTS", "EXAMPLE_OF", "PARALLEL", "MENTIONS", "REFER_BACK"]

LIGHTEST = 0.3
CLEAR = 0.4  # A lighter link is only a candidate.
HEADING_SEPARATOR = " > "


@dataclass(frozen=True, slots=True)
class Passage:
    id: str | int
    text: str
    title: str = ""  # Its headings from the top down, joined by HEADING_SEPARATOR.
    chapter: str = ""
    assessment: bool = False  # Declared as one. A heading can show that too.

    @property
    def headings(self) -> list[str]:
        return self.title.split(HEADING_SEPARATOR) if self.title else []


@dataclass(frozen=True, slots=True)
class Link:
    source: str | int  # The later passage.
    target: str | int
    type: LinkType
    weight: float
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Proposal:
    link: Link
    chance: float  # That a reader finds it useful.


def stepped(weight: float) -> float:
    """The nearest multiple of 0.05."""
    return round(weight * 20) / 20
