"""What the stages pass on: candidates, and the drafts of concepts that they support.

The baseline stores these as JSON, so a new field needs a default, and any other change a new graph format.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from graphsvc.language.normalise import label_key
from graphsvc.publish.scheme import Label, Match, Quote
from graphsvc.system.ids import content_id

LEVELS = range(4)
# "review" awaits a curator. "latent" is a backbone entry that no page names, ready to fill a gap.
Status = Literal["published", "review", "dropped", "latent", "merged", "split", "rejected"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """One institution's use of one term under one parent."""

    id: str
    key: str
    labels: tuple[Label, ...]  # Its spellings, the commonest first.
    institution: str
    parent: str  # As the pages write it; empty where they show none.
    level_votes: tuple[float, ...]
    named_unit: bool
    confidence: float
    presence: float  # 1 if a page's content holds the label, less if only a menu does or the wording differs.
    evidence_count: int
    quotes: tuple[Quote, ...]
    siblings: tuple[str, ...] = ()
    in_passing: bool = False  # Only running prose names it, so its page's subject may not be its parent.

    @property
    def label(self) -> Label:
        return self.labels[0]


@dataclass(frozen=True, slots=True)
class Draft:
    """A concept, whether or not it is published."""

    id: str
    label: Label
    level: int
    status: Status = "published"
    reason: str = ""  # Why it has that status.
    term: str = ""  # For one sense of a label, the label without its qualifier.
    candidates: tuple[Candidate, ...] = ()
    confidence: float = 1.0
    aliases: tuple[Label, ...] = ()  # Beyond its candidates' labels.
    parent: str | None = None
    parent_confidence: float = 1.0
    parent_reason: str = ""
    cross_listed: tuple[str, ...] = ()
    general: bool = False  # Stands for a level that the pages skip.
    confirmed: bool = False  # By a curator.
    sense_confidence: float = 1.0
    entry: str = ""  # The id of the backbone entry that it is.
    merged_into: str | None = None
    split_from: str | None = None
    definition: str = ""
    definition_sources: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    matches: tuple[Match, ...] = ()

    @property
    def key(self) -> str:
        return label_key(self.term or self.label.text)

    @property
    def published(self) -> bool:
        return self.status == "published"

    @property
    def names(self) -> set[str]:
        """The keys by which pages may name it as a parent."""
        return {self.key, *(candidate.key for candidate in self.candidates)}

    @property
    def alt_labels(self) -> list[Label]:
        labels = [*self.aliases, *(label for candidate in self.candidates for label in candidate.labels)]
        distinct = {
            label.text.casefold(): label for label in sorted(labels, key=lambda label: (label.text, label.language))
        }
        return [label for text, label in sorted(distinct.items()) if text != self.label.text.casefold()]

    @property
    def institutions(self) -> tuple[str, ...]:
        return tuple(sorted({candidate.institution for candidate in self.candidates}))

    @property
    def evidence_count(self) -> int:
        return sum(candidate.evidence_count for candidate in self.candidates)

    def quotes(self, most: int) -> list[Quote]:
        """The surest evidence, from as many institutions as fit."""
        surest = sorted(self.candidates, key=lambda candidate: (-candidate.confidence, candidate.id))
        turns: dict[str, int] = {}
        ranked = []
        for quote in dict.fromkeys(quote for candidate in surest for quote in candidate.quotes):
            turns[quote.institution] = turns.get(quote.institution, 0) + 1
            ranked.append((turns[quote.institution], quote))
        return [quote for _, quote in sorted(ranked, key=lambda pair: pair[0])[:most]]


Drafts = dict[str, Draft]


@dataclass(frozen=True, slots=True)
class Proposal:
    """Two concepts that may be one, where no rule explains what differs."""

    first: str
    second: str
    confidence: float


def concept_id(label: str) -> str:
    return content_id("concept", label_key(label))


def by_id(drafts: Iterable[Draft]) -> Drafts:
    return {draft.id: draft for draft in sorted(drafts, key=lambda draft: draft.id)}


def survivor(drafts: Drafts, draft: Draft) -> Draft:
    """The end of its chain of merges."""
    while draft.merged_into:
        draft = drafts[draft.merged_into]
    return draft


def ancestors(drafts: Drafts, draft: Draft) -> list[Draft]:
    """The parent first."""
    line = []
    while draft.parent:
        draft = drafts[draft.parent]
        line.append(draft)
    return line


def general_under(parent: Draft) -> Draft:
    """The concept that holds what pages file straight under `parent`, two levels down."""
    name = parent.label.text
    # Under a "(general)" department stands a "(general)" research area, and labels are unique.
    text = f"{name.removesuffix(')')} topics)" if parent.general else f"{name} (general)"
    return Draft(
        content_id("general", parent.id),
        Label(text, parent.label.language),
        parent.level + 1,
        "latent",
        parent=parent.id,
        parent_reason="it fills a level that the pages skip",
        general=True,
    )


def sense_of(draft: Draft, qualifier: str, candidates: Iterable[Candidate]) -> Draft:
    term = draft.term or draft.label.text
    label = Label(f"{term} ({qualifier})", draft.label.language)
    return replace(
        draft,
        id=concept_id(label.text),
        label=label,
        term=term,
        candidates=tuple(candidates),
        cross_listed=(),
        split_from=draft.id,
        definition="",
        definition_sources=(),
        matches=(),
    )


def shared_out(candidates: Iterable[Candidate], shares: list[list[Candidate]]) -> list[list[Candidate]]:
    """Adds each candidate that is in no share to the one that its institution uses most."""
    for candidate in [c for c in candidates if not any(c in share for share in shares)]:
        uses = [(sum(c.institution == candidate.institution for c in share), len(share)) for share in shares]
        shares[uses.index(max(uses))].append(candidate)
    return shares


def standing(drafts: Drafts) -> set[str]:
    """The ids in the glossary: the published drafts, and the ancestors that they need."""
    ids: set[str] = set()
    for draft in drafts.values():
        step = draft.id if draft.published else None
        while step and step not in ids:
            ids.add(step)
            step = drafts[step].parent
    return ids
