"""A broken invariant, found in the graph or in an export."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Violation:
    rule: str
    concept_id: str
    label: str
    detail: str
