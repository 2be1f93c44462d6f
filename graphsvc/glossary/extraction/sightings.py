"""Every place on a page where a phrase may name a field."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from graphsvc.glossary.extraction.cues import UNIT_CUES, address_parts, cue_above, cue_of, title_parts
from graphsvc.glossary.extraction.lexicon import MEMO_SIZE, SCHOLARLY, word_kind
from graphsvc.glossary.extraction.phrase import LONGEST, Phrase, read_phrase
from graphsvc.glossary.extraction.prose import Named, listed_topics, topics_in, units_in
from graphsvc.glossary.extraction.splitting import split_lead, split_line
from graphsvc.sources.blocks import Block
from graphsvc.sources.segment import Document

_LONGEST_LIST = 600
_CLAUSE_WORDS = frozenset(("is", "are", "was", "will", "has", "have", "you", "we", "that", "be", "can"))


class Form(StrEnum):
    TITLE = "title"  # The page's or site's own name: title, main heading or breadcrumb.
    LINE = "line"  # A whole heading, item or cell.
    LEAD = "lead"  # Before a colon or a dash, or in bold.
    LISTED = "listed"  # One of several in a line, or after a lead.
    PROSE = "prose"
    NARROWING = "narrowing"  # In prose, after "including".
    AFFILIATION = "affiliation"  # A unit's name inside a longer text.


@dataclass(slots=True)
class Sighting:
    phrase: Phrase
    block: Block
    form: Form
    text: str
    cue: str | None = None
    company: tuple[Phrase | None, ...] = ()  # The items of its list, itself included. None cannot be a field.
    lead: Phrase | None = None
    confidence: float = 0.0
    level: int = 3
    parent: "Sighting | None" = None


def find_sightings(document: Document, url: str) -> list[Sighting]:
    """In the order of the page."""
    lists: dict[tuple[int, int, int], list[Block]] = defaultdict(list)
    for block in document.blocks:
        if not block.in_breadcrumb:
            lists[block.shape, block.above, block.menu].append(block)
    found = list(_titles(document, url))
    for blocks in lists.values():
        found += _in_menu(document, blocks) if blocks[0].menu else _in_content(document, blocks)
    return sorted(found, key=lambda sighting: sighting.block.position)


def _titles(document: Document, url: str) -> Iterator[Sighting]:
    host = address_parts(url)[0]
    named = [Block(text, 0, "title", 0, 0, (), "") for text in (document.title, document.site_name)]
    for block in (*named, *(block for block in document.blocks if block.in_breadcrumb), *_masthead(document)):
        text = block.text[:_LONGEST_LIST]
        for part in title_parts(text.replace("/", "|") if block.in_breadcrumb else text):
            phrase = read_phrase(_without_institution(part, host))
            if phrase and phrase.promising:
                yield Sighting(phrase, block, Form.TITLE, block.text)
            else:
                units = (unit for unit in units_in(part) if unit.phrase.unit != "chair")
                yield from (Sighting(unit.phrase, block, Form.TITLE, block.text) for unit in units)


def _masthead(document: Document) -> Iterator[Block]:
    """The first main headings, and a linked heading straight after one: sites name their college there."""
    for block in [block for block in document.blocks if block.rank == 1][:2]:
        yield block
        for after in document.blocks[block.position + 1 : block.position + 2]:
            if block.links and after.links and after.rank:
                yield after


def _without_institution(text: str, host: list[str]) -> str:
    """At northfield.edu, "Northfield Physics" and "Physics at Northfield" are physics."""
    first, _, rest = text.partition(" ")
    if first.lower() in host and rest and word_kind(first.lower()) not in SCHOLARLY:
        return rest
    name, _, place = text.rpartition(" at ")
    return name if name and any(word in host for word in place.lower().split()) else text


def _in_menu(document: Document, blocks: list[Block]) -> Iterator[Sighting]:
    company = tuple([read_phrase(block.text) for block in blocks])
    if any(phrase and phrase.promising for phrase in company):
        cue = cue_above(document, blocks[0])
        for block, phrase in zip(blocks, company, strict=True):
            if phrase and phrase.promising:
                yield Sighting(phrase, block, Form.LINE, block.text, cue, company)


def _in_content(document: Document, blocks: list[Block]) -> Iterator[Sighting]:
    """`blocks` have one shape and one heading: a list, a column, a row of cards, a run of paragraphs."""
    cue = cue_above(document, blocks[0])
    if blocks[0].row and cue_above(document, blocks[len(blocks) // 2]) == "courses":
        cue = "courses"
    is_lone_list = cue == "research" and len(blocks) == 1 and not blocks[0].rank and not blocks[0].links
    lines = [_read_line(block.text, block.lead, is_lone_list) for block in blocks]
    # A description between two names does not make their list any less one of fields.
    company = tuple(line.main for block, line in zip(blocks, lines, strict=True) if line.main or len(block.text) < 80)
    trusted = cue in ("research", *UNIT_CUES) or _is_mostly_promising(company)
    for block, line in zip(blocks, lines, strict=True):
        if line.head and (trusted or line.head.promising):
            yield Sighting(line.head, block, line.form, block.text, cue, company)
        items = line.items if len(line.items) > 1 else company
        for item in filter(None, line.items):
            if trusted or item.promising or line.cue == "research" or _is_mostly_promising(line.items):
                yield Sighting(item, block, Form.LISTED, block.text, line.cue or cue, items, line.head)
        if line.form != Form.LINE and len(block.text) > 20:
            yield from _in_sentences(block, cue, line)


def _in_sentences(block: Block, cue: str | None, line: "_Line") -> Iterator[Sighting]:
    taken = {phrase.key for phrase in (line.head, *line.items) if phrase}
    topics: tuple[Named, ...] = topics_in(block.text)
    if not topics and not taken and cue == "research" and block.tag == "li" and len(block.text) < _LONGEST_LIST:
        topics = tuple(listed_topics(block.text, block.text, firm=False))
    for topic in topics:
        if topic.phrase.key not in taken:
            form = Form.NARROWING if topic.narrows else Form.PROSE
            yield Sighting(topic.phrase, block, form, topic.sentence, "research" if topic.firm else None, topic.company)
    for unit in units_in(block.text):
        if unit.phrase.key not in taken:
            yield Sighting(unit.phrase, block, Form.AFFILIATION, unit.sentence, cue)


@dataclass(frozen=True, slots=True)
class _Line:
    head: Phrase | None = None
    form: Form = Form.LEAD
    items: tuple[Phrase | None, ...] = ()
    cue: str | None = None  # What the lead says of the items.

    @property
    def main(self) -> Phrase | None:
        """What stands for the line in its list."""
        phrases = [phrase for phrase in (self.head, *self.items) if phrase]
        return next((phrase for phrase in phrases if phrase.promising), self.head)


@lru_cache(MEMO_SIZE)
def _read_line(text: str, bold: str, surely_a_list: bool) -> _Line:
    if len(text) > LONGEST + _LONGEST_LIST:
        text = text[: LONGEST + _LONGEST_LIST + 2]  # Only the lead of a long block can be a name.
    lead, rest = split_lead(text)
    if bold and bold != text and text.startswith(bold) and (not lead or len(lead) > len(bold)):
        after = text[len(bold) :].lstrip(" .:-–—")
        if after[:1].isupper() or bold.endswith(":"):
            lead, rest = bold, after
    cue = cue_of(lead) if lead else None
    if len(lead) > LONGEST or (topics_in(text) and not read_phrase(lead or text) and not text.startswith(f"{lead}:")):
        return _Line()
    head = read_phrase(lead) if lead and not cue else None
    if len(rest) > _LONGEST_LIST or ". " in rest[LONGEST // 2 :] or (cue != "research" and _is_clause(rest)):
        return _Line(head)
    parts = split_line(rest, surely_a_list or cue == "research" or bool(head and head.promising))
    if not lead and len(parts) == 1:
        whole = read_phrase(parts[0])
        return _Line(whole, Form.LINE) if whole else _Line()
    items = tuple(map(read_phrase, parts))
    is_sentence = 2 * sum(item is None for item in items) > len(items) or any(part.count(" ") > 9 for part in parts)
    return _Line(head, Form.LEAD, () if is_sentence and cue != "research" else items, cue)


def _is_clause(text: str) -> bool:
    return len(text) > LONGEST // 2 and not _CLAUSE_WORDS.isdisjoint(text.split())


def _is_mostly_promising(company: tuple[Phrase | None, ...]) -> bool:
    return len(company) > 2 and 2 * sum(bool(phrase and phrase.promising) for phrase in company) >= len(company)
