"""The subjects that a book's headings name, and where its sentences name them again."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from graphsvc.links.records import Passage
from graphsvc.links.terms import PAUSE, emphasised, sentences, stem, words
from graphsvc.system.resources import word_list

Name = tuple[str, ...]  # Stems, without stop words.

_LONGEST_NAME = 8
_NUMBERING = re.compile(
    r"^(?:(?:chapter|section|part|lesson|unit|appendix) \w{1,4}\b|\d[\d.]*(?=[\s:)]))", re.IGNORECASE
)
_PARTS = re.compile(r"[(),:;?]| (?:and|or|vs\.?|versus|&|[-–—]) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Subject:
    name: Name
    wording: str
    heads_section: bool
    is_own: bool  # From the passage's nearest heading, not from one above that.


def subjects_of(passage: Passage, section_depth: int) -> list[Subject]:
    """Three for "Tides (Ebb) and Waves". With no heading, defined and opening words stand in."""
    headings = passage.headings
    if not headings:
        return [Subject(name, wording, False, True) for name, wording in _names(_stand_ins(passage.text))]
    return [
        Subject(name, wording, depth <= max(section_depth, 1), depth == len(headings))
        for depth, heading in enumerate(headings, 1)
        for name, wording in _names(_PARTS.split(_NUMBERING.sub("", heading)))
    ]


def _stand_ins(text: str) -> list[str]:
    opening = words(sentences(text[:100].strip())[0])[:3]
    pair = (opening[1:] if opening and not stem(opening[0]) else opening)[:2]
    if pair[1:] in (["is"], ["are"]):
        return [*emphasised(text), pair[0]]
    is_phrase = len(pair) == 2 and all(stem(word) not in ("", PAUSE) for word in pair)
    return [*emphasised(text), *([" ".join(pair)] if is_phrase else [])]


def _names(parts: Iterable[str]) -> Iterator[tuple[Name, str]]:
    for part in parts:
        found = words(part)
        name = tuple(each for each in map(stem, found) if each not in ("", PAUSE))
        is_label = any(" ".join(found) in word_list(labels) for labels in ("links/asides", "links/exercises"))
        if 0 < len(name) <= _LONGEST_NAME and not "".join(name).isdigit() and not is_label:
            yield name, part.strip()


class NameFinder:
    def __init__(self, names: Iterable[Name]) -> None:
        self._names = {name: name for name in names}
        self._beginnings = {name[:length] for name in self._names for length in range(1, len(name) + 1)}
        self._first_stems = {name[0] for name in self._names}

    def find(self, found: Sequence[str]) -> Iterator[tuple[int, int, Name]]:
        """Where each name starts and stops among these words: from the left, shorter ones first."""
        stems = list(map(stem, found))
        for start in (place for place, each in enumerate(stems) if each in self._first_stems):
            run: Name = ()
            for stop, each in enumerate(stems[start : start + 2 * _LONGEST_NAME], start + 1):
                if each:
                    run += (each,)
                    if run not in self._beginnings:
                        break
                    if run in self._names:
                        yield start, stop, self._names[run]
