"""A candidate's type and weight, from what the two passages show."""

from collections import Counter
from dataclasses import dataclass
from math import log

from graphsvc.language.neighbours import Neighbour
from graphsvc.language.normalise import word_pairs
from graphsvc.links.index import Index
from graphsvc.links.outline import explains, is_exercise
from graphsvc.links.ranking import FLOOR
from graphsvc.links.records import Link, LinkType, stepped
from graphsvc.links.subjects import Name, Subject
from graphsvc.links.terms import stem, words

_STRONG = 0.6  # The score that earns the top weight of a type.
_CLEAR = 0.12  # The least score for a link of weight 0.5 or more.
_CLOSE = 0.2  # From here on, an exercise is about a passage even if it does not name its subject.
_DWELLS = 3  # So many mentions make a passage a treatment of a subject.


@dataclass(frozen=True, slots=True)
class _Kind:
    type: LinkType
    lightest: float
    heaviest: float
    reason: str


# What wording can show, in order of priority.
_KINDS = (
    _Kind("ELABORATES", 0.5, 0.75, "goes deeper into {}"),
    _Kind("REVISION_OF", 0.75, 0.9, "improves on {}"),
    _Kind("TESTS", 0.75, 0.9, "asks about {}"),
    _Kind("EXAMPLE_OF", 0.5, 0.75, "gives an example of {}"),
    _Kind("PARALLEL", 0.5, 0.75, "sets an alternative beside {}"),
    _Kind("REFER_BACK", 0.35, 0.5, "recalls {}"),
)
_ASKED = _Kind("TESTS", 0.6, 0.8, "asks in its terms")
_NAMED = _Kind("MENTIONS", 0.3, 0.5, "names {}")
_ALIKE = _Kind("MENTIONS", 0.3, 0.45, "shares terms")


class Judge:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._exercises = list(map(is_exercise, index.passages))
        self._explaining = list(map(explains, index.passages))
        self._lengths: Counter[tuple[Name, int]] = Counter()  # Of the text under a name, in a section.
        for passage, subjects, section in zip(index.passages, index.subjects, index.sections.tolist(), strict=True):
            self._lengths.update({(subject.name, section): len(passage.text) for subject in subjects})
        self._sections_headed = Counter(name for name, _ in self._lengths)
        self._spread = Counter(name for naming in index.namings for name in naming.named)

    def link(self, candidate: Neighbour) -> Link:
        later, earlier, score = candidate
        kind, subject = self._first_kind(later, earlier, score)
        strength = min(log(score / FLOOR, _STRONG / FLOOR), 1)
        weight = stepped(kind.lightest + (kind.heaviest - kind.lightest) * strength)
        reason = kind.reason.format(subject.wording if subject else "")
        return Link(self._index.passages[later].id, self._index.passages[earlier].id, kind.type, weight, reason)

    def _first_kind(self, later: int, earlier: int, score: float) -> tuple[_Kind, Subject | None]:
        clear = score >= _CLEAR
        if clear and (deepened := self._deepened(later, earlier)):
            return _KINDS[0], deepened
        named = self._index.namings[later].whole
        subjects = reversed(self._index.subjects[earlier])
        taught = [subject for subject in subjects if subject.name in named and self._teaches(earlier, subject)]
        for kind in _KINDS:
            if clear or kind.lightest < 0.5:
                for subject in taught:
                    if self._shows(later, subject.name, kind.type):
                        return kind, subject
        if score >= _CLOSE and self._exercises[later] and self._explaining[earlier]:
            return _ASKED, None
        return (_NAMED, taught[0]) if taught else (_ALIKE, None)

    def _deepened(self, later: int, earlier: int) -> Subject | None:
        """A subject that heads the later passage and that it dwells on, where the earlier one says much less."""
        if not self._explaining[later] or self._exercises[earlier] or not self._index.passages[later].title:
            return None
        for subject in reversed(self._index.subjects[later]):
            name = subject.name
            # A lone word in a low heading ("Offsets") is often another sense of it.
            if not self._is_specific(name) or not (len(name) > 1 or subject.heads_section or subject.wording.isupper()):
                continue
            here, there = (self._index.namings[place].whole[name] for place in (later, earlier))
            if any(other.name == name for other in self._index.subjects[earlier]):
                deeper = self._length_under(later, name) >= 2 * self._length_under(earlier, name)
            else:
                deeper = there < _DWELLS or there <= here / 2
            if deeper and there and here >= _DWELLS - subject.is_own:
                return subject
        return None

    def _length_under(self, place: int, name: Name) -> int:
        return self._lengths[name, int(self._index.sections[place])]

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

    def _is_specific(self, name: Name) -> bool:
        """Not so for headings like "Method" and "Data", which many sections have or many passages use."""
        common = max(5, len(self._index.passages) / (10 if len(name) > 1 else 20))
        return self._sections_headed[name] <= 3 and self._spread[name] <= common
