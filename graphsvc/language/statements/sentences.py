"""Parsed sentences whose words know their exact place in the original text."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from graphsvc.language.parsing import english

MAX_BLOCK = 5_000  # Characters parsed at once. A longer paragraph is parsed in parts, so memory stays flat.
QUOTES = frozenset(['"', "“", "”", "``", "''", "«", "»"])
_SHORT_LINE = 40
_LINE = re.compile(r"[^\r\n\u2028\u2029\f]+")
_MARKER = re.compile(r"\s*(?:[-*•>]|#{1,6}|\d{1,3}[.)])\s+")
_FULL_STOP = re.compile(r"[.!?:][\s\"'”’)\]]*$")
_SPACE = re.compile(r"\s+")
_COLUMNS = ["ORTH", "LEMMA", "POS", "TAG", "DEP", "ENT_TYPE", "HEAD", "SENT_START"]


@dataclass(slots=True, eq=False)
class Word:
    """A node of a dependency tree. Lighter than spaCy's token, which is rebuilt on each access."""

    index: int
    text: str
    lower: str
    lemma: str
    pos: str
    tag: str
    dep: str
    entity: str
    start: int
    end: int
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    def child(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    def subtree(self, without: "Container[Word]" = ()) -> "list[Word]":
        """This word and those under it, in the text's order."""
        words = [self]
        for word in words:
            words += [child for child in word.children if child not in without]
        return in_order(words)

    def ancestors(self) -> "Iterator[Word]":
        word = self.head
        while word:
            yield word
            word = word.head


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # Exactly source[start:end].
    start: int
    end: int
    words: tuple[Word, ...]
    root: Word
    in_quotation: bool  # One that an earlier sentence of its paragraph opened.

    def spell(self, words: Sequence[Word]) -> str:
        """The words with one space wherever the text has anything between them."""
        parts = [word.text if word.start == before.end else f" {word.text}" for before, word in pairwise(words)]
        return words[0].text + "".join(parts) if words else ""


def in_order(words: Iterable[Word]) -> list[Word]:
    return sorted(words, key=lambda word: word.index)


def parse_sentences(texts: Sequence[str], entities: bool = True) -> Iterator[tuple[int, Sentence]]:
    """Each sentence with the number of its text. Offsets are code points. `entities=False` is a third faster."""
    blocks = [(number, start, text[start:end]) for number, text in enumerate(texts) for start, end in _blocks(text)]
    if not blocks:
        return
    plain = (_SPACE.sub(" ", block) for _, _, block in blocks)
    docs = english().pipe(plain, batch_size=64, disable=[] if entities else ["ner"])
    for (number, start, block), doc in zip(blocks, docs, strict=True):
        quotes = 0
        for words in _trees(doc, block, start):
            first, last = words[0].start, words[-1].end
            root = next(word for word in words if word.head is None)
            yield number, Sentence(texts[number][first:last], first, last, tuple(words), root, quotes % 2 == 1)
            quotes += sum(word.text in QUOTES for word in words)


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    for start, end in _paragraphs(text):
        while start < end:
            stop = end
            if end - start > MAX_BLOCK:
                cuts = (text.rfind(mark, start, start + MAX_BLOCK) + 1 for mark in (". ", " "))
                stop = next((cut for cut in cuts if cut > start), start + MAX_BLOCK)
            if block := text[start:stop].strip():
                first = text.index(block[0], start)
                yield first, first + len(block)
            start = stop


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Lines, joined where a line break only wraps a sentence."""
    start, end, before = 0, 0, ""
    for line in _LINE.finditer(text):
        marker = _MARKER.match(line[0])
        if marker or text[end : line.start()] not in ("\n", "\r\n", "\r") or not _wraps(before, line[0].strip()):
            yield start, end
            start = line.start() + (marker.end() if marker else 0)
        end, before = line.end(), line[0].strip()
    yield start, end


def _wraps(before: str, line: str) -> bool:
    if not before or not line or before[0] == "#" or _FULL_STOP.search(before[-12:]):
        return False
    return len(before) >= _SHORT_LINE or line[0].islower() or before.rsplit(None, 1)[-1] in ("the", "of", "in", "and")


def _trees(doc: Any, block: str, offset: int) -> Iterator[list[Word]]:
    strings = doc.vocab.strings
    rows = doc.to_array(_COLUMNS)
    words, place = [], 0
    for index, (orth, lemma, pos, tag, dep, entity, *_) in enumerate(rows.tolist()):
        text = strings[orth]
        place = block.index(text, place)  # The parser saw the block with its white space collapsed.
        labels = strings[lemma].lower(), strings[pos], strings[tag], strings[dep], strings[entity]
        words.append(Word(index, text, text.lower(), *labels, offset + place, offset + place + len(text)))
        place += len(text)
    heads, openers = rows[:, -2:].astype("int64").T.tolist()
    for word, distance in zip(words, heads, strict=True):
        if distance:
            word.head = words[word.index + distance]
            word.head.children.append(word)
    starts = [index for index, opens in enumerate(openers) if opens == 1 or index == 0]
    for first, last in pairwise([*starts, len(words)]):
        yield words[first:last]
