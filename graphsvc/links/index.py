"""One pass over a book that counts each passage's terms and notes the subjects that it names."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from graphsvc.links.cues import type_shown
from graphsvc.links.outline import Numbers, section_depths, section_numbers
from graphsvc.links.records import Passage
from graphsvc.links.subjects import Name, NameFinder, Subject, subjects_of
from graphsvc.links.terms import emphasised, has_phrase, sentences, terms, words
from graphsvc.system.progress import tracked


@dataclass(slots=True)
class Naming:
    """How one passage names the book's subjects."""

    named: set[Name] = field(default_factory=set)
    recalled: set[Name] = field(default_factory=set)  # In a sentence that points back.
    whole: Counter[Name] = field(default_factory=Counter)  # Not as a part of a longer name.
    cues: set[tuple[Name, str]] = field(default_factory=set)  # With the type of link that the sentence shows.


@dataclass(frozen=True)
class Index:
    """The matrices count terms: a row for each passage, and the same columns in all."""

    passages: Sequence[Passage]
    sections: Numbers
    subjects: list[list[Subject]]
    namings: list[Naming]
    text: csr_array
    recalling: csr_array
    title: csr_array
    emphasis: csr_array


class Rows:
    """A sparse matrix that grows a row at a time. `columns` gives a new key the next number."""

    def __init__(self, columns: "defaultdict[Hashable, int]") -> None:
        self._columns = columns
        self._values, self._places, self._ends = array("f"), array("i"), array("i", [0])

    def add(self, cells: Mapping[Any, float]) -> None:
        self._places.extend(map(self._columns.__getitem__, cells))
        self._values.extend(cells.values())
        self._ends.append(len(self._places))

    def matrix(self) -> csr_array:
        parts = tuple(map(np.asarray, (self._values, self._places, self._ends)))
        return csr_array(parts, shape=(len(self._ends) - 1, max(len(self._columns), 1)))


def rows_with_shared_columns(number: int) -> list[Rows]:
    columns: defaultdict[Hashable, int] = defaultdict(count().__next__)
    return [Rows(columns) for _ in range(number)]


def index_of(passages: Sequence[Passage]) -> Index:
    depths = section_depths(passages)
    subjects = list(map(subjects_of, passages, depths))
    finder = NameFinder(subject.name for own in subjects for subject in own)
    text, recalling, title, emphasis = fields = rows_with_shared_columns(4)
    namings = []
    for passage in tracked(passages, "Reading passages"):
        naming = Naming()
        all_words, recalling_words = [], []
        for sentence in sentences(passage.text):
            found = [*words(sentence), "."]
            points_back = has_phrase(found, "links/pointing-back")
            all_words += found
            recalling_words += found if points_back else []
            _note_names(naming, found, finder, points_back)
        text.add(Counter(terms(all_words)))
        recalling.add(Counter(terms(recalling_words)))
        title.add(Counter(terms(words(passage.title))))
        emphasis.add(Counter(terms(words(". ".join(emphasised(passage.text))))))
        namings.append(naming)
    return Index(passages, section_numbers(passages, depths), subjects, namings, *(rows.matrix() for rows in fields))


def _note_names(naming: Naming, found: list[str], finder: NameFinder, points_back: bool) -> None:
    longest = {}
    for start, stop, name in finder.find(found):
        longest[start] = stop, name
        naming.named.add(name)
        if points_back:
            naming.recalled.add(name)
    reach = 0
    for start, (stop, name) in longest.items():
        if stop > reach:
            reach = stop
            naming.whole[name] += 1
            if shown := type_shown(found, start, stop, points_back):
                naming.cues.add((name, shown))
