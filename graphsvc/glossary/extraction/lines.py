"""What one block's text holds, whatever page it is on. Sites repeat their text, so each is read once."""

from dataclasses import dataclass
from functools import lru_cache

from graphsvc.glossary.extraction.cues import cue_of
from graphsvc.glossary.extraction.lexicon import MEMO_SIZE
from graphsvc.glossary.extraction.phrase import LONGEST, Phrase, read_phrase
from graphsvc.glossary.extraction.prose import Named, topics_in, units_in
from graphsvc.glossary.extraction.splitting import split_lead, split_line

LONGEST_LIST = 600
_LONGEST_MEMO = 2_000
_CLAUSE_WORDS = frozenset(("is", "are", "was", "will", "has", "have", "you", "we", "that", "be", "can"))


@dataclass(frozen=True, slots=True, eq=False)
class Contents:
    whole: Phrase | None = None  # The text is one name.
    lead: Phrase | None = None  # Or it opens with one, before a colon or a dash, or in bold,
    items: tuple[Phrase | None, ...] = ()  # and may go on as a list.
    cue: str | None = None  # What the lead says of the items.
    topics: tuple[Named, ...] = ()
    units: tuple[Named, ...] = ()

    @property
    def main(self) -> Phrase | None:
        """What stands for the text in a list."""
        if not self.items:
            return self.whole or self.lead
        return next((phrase for phrase in (self.lead, *self.items) if phrase and phrase.promising), self.lead)


NOTHING = Contents()


def contents_of(text: str, bold: str, surely_a_list: bool = False) -> Contents:
    return (_remembered if len(text) < _LONGEST_MEMO else _read)(text, bold, surely_a_list)


def _read(text: str, bold: str, surely_a_list: bool) -> Contents:
    lead, rest = _lead_and_rest(text, bold)
    cue = cue_of(lead) if lead else None
    head = read_phrase(lead) if lead and not cue else None
    topics = topics_in(text) if len(text) > 20 else ()
    is_prose = topics and not head and not text.startswith(f"{lead}:")
    items: tuple[Phrase | None, ...] = ()
    if not is_prose and (cue == "research" or not _is_sentence(rest)) and len(rest) <= LONGEST_LIST:
        parts = split_line(rest, surely_a_list or cue in ("research", "departments") or bool(head and head.promising))
        if not lead and len(parts) == 1 and (whole := read_phrase(parts[0])):
            return Contents(whole)
        items = _items(parts, keep_all=cue == "research")
    taken = {phrase.key for phrase in (head, *items) if phrase}
    units = units_in(text)
    if not (taken or topics or units):
        return NOTHING
    topics, units = (tuple(one for one in named if one.phrase.key not in taken) for named in (topics, units))
    return Contents(None, head, items, cue, topics, units)


_remembered = lru_cache(MEMO_SIZE)(_read)


def _lead_and_rest(text: str, bold: str) -> tuple[str, str]:
    lead, rest = split_lead(text)
    if bold and bold != text and text.startswith(bold) and (not lead or len(lead) > len(bold)):
        after = text[len(bold) :].lstrip(" .:-–—")
        if after[:1].isupper() or bold.endswith(":"):
            return bold, after
    return lead, rest


def _is_sentence(text: str) -> bool:
    if len(text) <= LONGEST // 2:
        return False
    if ". " in text[LONGEST // 2 :] or not _CLAUSE_WORDS.isdisjoint(tokens := text.split()):
        return True
    return len(text) > LONGEST and len(tokens) > 6 * (sum(map(text.count, ",;|•/·")) + 1)


def _items(parts: tuple[str, ...], keep_all: bool) -> tuple[Phrase | None, ...]:
    if not keep_all and any(part.count(" ") > 9 for part in parts):
        return ()
    items = tuple(map(read_phrase, parts))
    return items if keep_all or 2 * items.count(None) <= len(items) else ()
