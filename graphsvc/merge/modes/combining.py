"""Each cluster as one mode."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from graphsvc.merge.modes.passages import Passage, split_texts
from graphsvc.merge.modes.permissions import united
from graphsvc.merge.modes.records import Member, MergedMode, Mode, Rewording
from graphsvc.merge.modes.sameness import Agreement, Holders, agreements
from graphsvc.merge.modes.tagging import numbered
from graphsvc.merge.modes.weaving import rule_for, strands_of, weave, written
from graphsvc.system.resources import word_list

if TYPE_CHECKING:
    from graphsvc.llm import Model

_NAMED_ROLES = 2

Passages = Mapping[str, list[Passage]]


def combine(clusters: Sequence[tuple[list[Member], float]], model: "Model | None") -> list[MergedMode]:
    mixed = [members if not are_copies(members) else [] for members, _ in clusters]
    passages = split_texts({text for members in mixed for member in members for text in member.mode.texts})
    sentences = [_sentences(members, passages) for members in mixed]
    agreed = agreements(sentences)
    if model:
        from graphsvc.merge.modes.rewording import add_wordings

        add_wordings(agreed, sentences, model)
    merged = [
        _alone(members, cost) if are_copies(members) else _woven(members, cost, passages, agreement)
        for (members, cost), agreement in zip(clusters, agreed, strict=True)
    ]
    # A mode that stays as it was has the first claim on its slug.
    merged.sort(key=lambda each: (each.mode.slug, not are_copies(each.members), each.members[0].label))
    slugs = numbered([each.mode.slug for each in merged])
    return [replace(each, mode=_renamed(each.mode, slug)) for each, slug in zip(merged, slugs, strict=True)]


def are_copies(members: Sequence[Member]) -> bool:
    return len({(each.mode.slug, each.mode.name, each.mode.description, each.mode.texts) for each in members}) == 1


def prefaces(members: Sequence[Member]) -> tuple[str, str, str]:
    """All that a merge adds to each of the three texts, beside the sections' titles."""
    roles = "; ".join(f"{member.label} ({' '.join(member.mode.name.split())})" for member in members)
    return (
        f"You take one of these roles, whichever fits the task: {roles}.",
        "Follow the sections whose title names your role or every role, in order, and no others.",
        f"Use this mode in place of: {', '.join(dict.fromkeys(member.mode.slug for member in members))}.",
    )


def _sentences(members: Sequence[Member], passages: Passages) -> Holders:
    holders = defaultdict(set)
    for member in members:
        for passage in (passage for text in member.mode.texts for passage in passages[text] if passage.is_sentence):
            holders[passage.text].add(member.label)
    return holders


def _alone(members: Sequence[Member], cost: float) -> MergedMode:
    mode = members[0].mode
    description = f"{mode.description.rstrip()} {_tags(members)}".lstrip()
    permissions = united(member.mode for member in members) if len(members) > 1 else mode.permissions
    return MergedMode(replace(mode, description=description, permissions=permissions), tuple(members), cost)


def _woven(members: Sequence[Member], cost: float, passages: Passages, agreement: Agreement) -> MergedMode:
    labels = [member.label for member in members]
    rule = rule_for(text for member in members for text in member.mode.texts)
    texts, rewordings = [], []
    for part, preface in enumerate(prefaces(members)):
        own = {member.label: member.mode.texts[part] for member in members}
        strands = weave(strands_of(label, text, passages[text], agreement.wordings) for label, text in own.items())
        texts.append(f"{preface}\n\n{written(strands, labels, rule)}".rstrip("\n"))
        for label, text in own.items():
            pairs = zip(passages[text], (strand.text for strand in strands if label in strand.labels), strict=True)
            rewordings += [Rewording(label, part, old.start, old.text, new) for old, new in pairs if old.text != new]
    slug, name = _title(members)
    description = f"Joins {len(members)} modes. {_tags(members)}"
    mode = Mode(slug, name, texts[0], united(member.mode for member in members), texts[1], texts[2], description)
    return MergedMode(mode, tuple(members), cost, tuple(rewordings), tuple(sorted(agreement.conflicts)))


def _title(members: Sequence[Member]) -> tuple[str, str]:
    """Versions of one mode keep its slug, and so does an override of one of Roo's own. Others are named by role."""
    if len({member.mode.slug for member in members}) == 1:
        return members[0].mode.slug, members[0].mode.name
    names = _commonest([member.role.name for member in members])
    if len(names) > _NAMED_ROLES:
        names = [names[0], "other roles"]
    name = " and ".join(names)
    overrides = _commonest([each.mode.slug for each in members if each.mode.slug in word_list("modes/built-in")])
    slug = overrides[0] if overrides else "-".join(re.findall("[a-z0-9]+", name.lower())) or "merged"
    return slug, name[0].upper() + name[1:]


def _tags(members: Sequence[Member]) -> str:
    roles = _commonest([member.role.name for member in members])
    occupations = _commonest([each.label for member in members for each in member.role.occupations[:1]])
    esco = f"; ESCO: {', '.join(occupations)}" if occupations else ""
    return f"[schema.org Occupation: {', '.join(roles)}{esco}]"


def _commonest(names: list[str]) -> list[str]:
    return [name for name, _ in Counter(sorted(names)).most_common()]


def _renamed(mode: Mode, slug: str) -> Mode:
    """Roo's menu shows names, so these must differ too."""
    return mode if slug == mode.slug else replace(mode, slug=slug, name=f"{mode.name} {slug.rpartition('-')[2]}")
