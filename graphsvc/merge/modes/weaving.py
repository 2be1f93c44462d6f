"""Several texts as one, in sections that name their roles. The sections that name a role are its text, in its order."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

from graphsvc.merge.modes.passages import Passage

EVERY_ROLE = "every role"
_RULE = re.compile(r"(?<!=)=+(?= As )")


@dataclass(slots=True)
class Strand:
    key: tuple[object, ...]
    text: str
    gap: str  # The white space before it in its first holder.
    labels: list[str]


def rule_for(texts: Iterable[str]) -> str:
    """The mark around a section's title: longer than any in the texts, so that none of their lines passes for one."""
    return "=" * max([3, *(len(rule) + 1 for text in texts for rule in _RULE.findall(text))])


def strands_of(label: str, text: str, passages: Sequence[Passage], wordings: Mapping[str, str]) -> list[Strand]:
    strands, end = [], 0
    for passage in passages:
        wording = wordings.get(passage.text, passage.text) if passage.is_sentence else passage.text
        strands.append(Strand((passage.under, wording), passage.text, text[end : passage.start], [label]))
        end = passage.start + len(passage.text)
    return strands


def weave(texts: Iterable[Sequence[Strand]]) -> list[Strand]:
    """A passage is written once where that keeps each holder's order, and again where it does not."""
    woven: list[Strand] = []
    for own in texts:
        matcher = SequenceMatcher(None, [each.key for each in woven], [each.key for each in own], autojunk=False)
        joined: list[Strand] = []
        for verdict, first, last, own_first, own_last in matcher.get_opcodes():
            joined += woven[first:last]
            if verdict != "equal":
                joined += own[own_first:own_last]
                continue
            for shared, same in zip(woven[first:last], own[own_first:own_last], strict=True):
                shared.text = shared.text if shared.text == same.text else str(shared.key[-1])
                shared.labels += same.labels
        woven = joined
    return woven


def written(strands: Sequence[Strand], labels: Sequence[str], rule: str) -> str:
    sections = []
    for holders, run in groupby(strands, lambda strand: strand.labels):
        first, *rest = run
        title = EVERY_ROLE if len(holders) == len(labels) else ", ".join(holders)
        body = first.text + "".join((strand.gap or "\n\n") + strand.text for strand in rest)
        sections.append(f"{rule} As {title} {rule}\n{body}")
    return "\n\n".join(sections)
