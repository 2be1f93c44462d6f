"""A candidate's type and weight, from what the two passages show."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import product
from math import log

from graphsvc.language.neighbours import Neighbour
from graphsvc.language.normalise import word_pairs
from graphsvc.links.index import Index
from graphsvc.links.outline import chapter_previews, explains, is_exercise
from graphsvc.links.ranking import FLOOR
from graphsvc.links.records import Link, LinkType, stepped
from graphsvc.links.subjects import Name, Subject
from graphsvc.links.terms import stem, words

_STRONG = 0.6  # The score that earns the top weight of a type.
_CLEAR = 0.12  # The least score at which wording is believed.
_CLOSE = 0.2  # From here on, an exercise is about a passage even if it does not name its subject.
_DWELLS = 3  # So many mentions make a passage a treatment of a subject.


@dataclass(frozen=True, slots=True)
class _Kind:
    type: LinkType
    lightest: float
    heaviest: float
    reason: str


# What wording can show, in order of priority.
_SHOWN = (
    _Kind("ELABORATES", 0.5, 0.75, "goes deeper into {}"),
    _Kind("REVISION_OF", 0.75, 0.9, "improves on {}"),
    _Kind("TESTS", 0.75, 0.9, "asks about {}"),
    _Kind("EXAMPLE_OF", 0.5, 0.75, "gives an example of {}"),
    _Kind("PARALLEL", 0.5, 0.75, "sets an alternative beside {}"),
)
_ASKED = _Kind("TESTS", 0.6, 0.8, "asks in its terms")
_RECALLED = _Kind("REFER_BACK", 0.3, 0.45, "recalls {}")
_NAMED = _Kind("MENTIONS", 0.3, 0.45, "names {}")
_ALIKE = _Kind("MENTIONS", 0.3, 0.45, "shares terms")


class Judge:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._exercises = list(map(is_exercise, index.passages))
        self._explaining = list(map(explains, index.passages))
        self._previews = chapter_previews(index.passages)
        self._sections: list[int] = index.sections.tolist()
        # For each name, the sections that it heads, in order, and the length of the text under it there.
        self._headed: defaultdict[Name, Counter[int]] = defaultdict(Counter)
        for passage, subjects, section in zip(index.passages, index.subjects, self._sections, strict=True):
            for name in {subject.name for subject in subjects}:
                self._headed[name][section] += len(passage.text)
        self._spread = Counter(name for naming in index.namings for name in naming.named)

    def link(self, candidate: Neighbour) -> Link:
        later, earlier, score = candidate
        kind, subject = self._first_kind(later, earlier, score)
        strength = min(log(score / FLOOR, _STRONG / FLOOR), 1)
        weight = stepped(kind.lightest + (kind.heaviest - kind.lightest) * strength)
        reason = kind.reason.format(subject.wording if subject else "")
        return Link(self._index.passages[later].id, self._index.passages[earlier].id, kind.type, weight, reason)

    def _first_kind(self, later: int, earlier: int, score: float) -> tuple[_Kind, Subject | None]:
        if score >= _CLEAR and (deepened := self._deepened(later, earlier)):
            return _SHOWN[0], deepened
        named = self._index.namings[later].whole
        subjects = reversed(self._index.subjects[earlier])
        taught = [subject for subject in subjects if subject.name in named and self._teaches(earlier, subject)]
        for kind, subject in product(_SHOWN if score >= _CLEAR else (), taught):
            if self._shows(later, subject.name, kind.type):
                return kind, subject
        if score >= _CLOSE and self._exercises[later] and self._explaining[earlier]:
            return _ASKED, None
        for subject in taught:
            kind = _RECALLED if self._shows(later, subject.name, "REFER_BACK") else _NAMED
            if self._is_plain_use(later, earlier, subject):
                return replace(kind, heaviest=0.6 if _is_term(subject) else 0.5), subject
            if kind is _RECALLED:
                return kind, subject
        return (_NAMED, taught[0]) if taught else (_ALIKE, None)

    def _deepened(self, later: int, earlier: int) -> Subject | None:
        """A subject that heads the later passage and that it dwells on, where the earlier one says much less."""
        passage = self._index.passages[later]
        if not passage.title or not self._explaining[later] or later in self._previews or self._exercises[earlier]:
            return None
        for subject in reversed(self._index.subjects[later]):
            name, lengths = subject.name, self._headed[subject.name]
            here, there = (self._index.namings[place].whole[name] for place in (later, earlier))
            if not there or here < _DWELLS - subject.is_own or not self._is_specific(name):
                continue
            if self._heads(earlier, name):
                deeper = lengths[self._sections[later]] >= 2 * lengths[self._sections[earlier]]
            else:
                # Once a subject has had a heading, other passages use it as known. They don't introduce it.
                deeper = subject.is_own and self._is_home(later, name) and (there < _DWELLS or there <= here / 2)
            if deeper and (_is_term(subject) or (subject.heads_section and subject.wording in passage.headings)):
                return subject
        return None

    def _shows(self, later: int, name: Name, link_type: LinkType) -> bool:
        if self._exercises[later]:
            return link_type == "TESTS"
        passage = self._index.passages[later]
        for opening in (*passage.headings[-1:], passage.text[:100].partition(". ")[0]):
            found = words(opening)
            if found and word_pairs("links/openings").get(found[0]) == link_type and {*name} <= {*map(stem, found)}:
                return True
        return (name, link_type) in self._index.namings[later].cues

    def _teaches(self, place: int, subject: Subject) -> bool:
        dwells = subject.is_own or self._index.namings[place].whole[subject.name] >= _DWELLS
        return dwells and self._explaining[place] and self._is_specific(subject.name)

    def _is_plain_use(self, later: int, earlier: int, subject: Subject) -> bool:
        """The earlier passage is where the subject is first explained, and the later one uses it only in passing."""
        name = subject.name
        here, there = (self._index.namings[place].whole[name] for place in (later, earlier))
        in_title = {*name} <= {*map(stem, words(self._index.passages[later].title))}
        return subject.is_own and self._is_home(earlier, name) and there > 1 and here <= _DWELLS and not in_title

    def _heads(self, place: int, name: Name) -> bool:
        return any(subject.name == name for subject in self._index.subjects[place])

    def _is_home(self, place: int, name: Name) -> bool:
        """Whether the passage is in the first section that the name heads."""
        return next(iter(self._headed[name])) == self._sections[place]

    def _is_specific(self, name: Name) -> bool:
        """Not so for headings like "Method" and "Data", which many sections have or many passages use."""
        common = max(5, len(self._index.passages) / (10 if len(name) > 1 else 20))
        return len(self._headed[name]) <= 3 and self._spread[name] <= common


def _is_term(subject: Subject) -> bool:
    """A phrase or a coinage ("ResNet"). A plain word ("Roots") often means something else elsewhere."""
    return len(subject.name) > 1 or any(word[1:] != word[1:].lower() for word in re.findall(r"\w+", subject.wording))
