"""A short text read as the name of a field: its unit word, its label, and what its words suggest."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from graphsvc.glossary.extraction.lexicon import (
    MEMO_SIZE,
    SCHOLARLY,
    Word,
    is_listed_phrase,
    known_levels,
    listed,
    telltale_words,
    word_kind,
    word_languages,
    words,
)
from graphsvc.language.normalise import fold, label_key, label_words, strip_unit, word_pairs

LONGEST = 130
MOST_WORDS = 13
TEACHING_UNITS = ("college", "faculty", "school", "department", "division")

_NUMBERING = re.compile(r"^\W*(?:(?:\d{1,2}(?:\.\d{1,2})*[.)]|[a-z]\)|[IVX]{1,4}\.)\s+)?")
NUMBERED_UNIT = re.compile(r"^(Fakultät|Fachbereich|Faculty|Department) (?:\d{1,2}|[IVX]{1,4})\b\W+")
_TWO_DONORS = re.compile(
    r"^(?:The )?(?:[A-Z][\w.]* ){1,3}(?:and|&) (?=(?:[A-Z][\w.]* ){2,4}(?:Department|School|College) of)"
)
_BRACKETS = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])")
_NOT_IN_A_NAME = re.compile(
    r"""[@!?=$%©:;|_“”"(){}<>]
    | (?<![\w-])\d\d(?!th|st) | \d{3} | (?:^|\s)\d(?:$|\s) | \s(?:I|II|III|IV)$   # dates, rooms, courses
    | \w\.\w | \w\w\.\s\w | \w\.\s[A-Z]                                       # addresses, sentences, initials
    """,
    re.VERBOSE,
)
_PREPOSITIONS = frozenset(("of", "for", "in", "on", "at", "to", "with"))
_REGION = re.compile(r"\b(?:middle|near|central|south\w*|north\w*|west|native|new|old)(?= [A-Z][a-z])")
_LETTERS = re.compile(r"[^\W_]+(?:['’]s)?")


@dataclass(frozen=True, slots=True, eq=False)  # Hashed by identity: `read_phrase` makes one for each text.
class Phrase:
    surface: str
    name: str  # The surface without its unit word, donor and brackets.
    key: str
    unit: str | None
    words: tuple[str, ...]  # Folded, without joining words.
    levels: frozenset[int]  # Where the lists know it.
    scholarly: float  # The share of its words that belong to scholarly subjects.
    has_discipline: bool

    @property
    def promising(self) -> bool:
        """Worth a closer look wherever it stands."""
        if self.levels or self.has_discipline:
            return True
        return (self.scholarly > 0.6 and len(self.words) > 1) or bool(self.unit and self.scholarly)

    def language(self, of_page: str) -> str:
        """The page's, unless the words are all of one other language."""
        tags = [word_languages(word) for word in self.words]
        if any(of_page in known for known in tags):
            return of_page
        shared = frozenset.intersection(*tags)
        return min(shared, key=lambda tag: (tag != "en", tag)) if shared else of_page

    def label(self, language: str) -> str:
        """In lower case, but for acronyms, proper names and German nouns."""
        name = re.sub(r"\s*&\s*" if " &" in self.name else r"\s\+\s", f" {_AND.get(language, 'and')} ", self.name)
        shouted = self.surface.isupper() and (len(self.surface) > 5 or self.has_discipline)
        if language == "de":
            return name.title().replace(" Und ", " und ") if shouted else name
        name = re.sub(r"(?<=\w)- (?=and )", " ", name)
        in_sentence_case = any(word.islower() and word_kind(word) != Word.JOINING for word in name.split())
        name = _LETTERS.sub(lambda word: _cased(word[0], shouted, in_sentence_case and word.start() > 0), name)
        return _REGION.sub(lambda word: word[0].capitalize(), name)


_AND = {"de": "und", "es": "y", "fr": "et", "it": "e", "pt": "e"}


@lru_cache(MEMO_SIZE)
def read_phrase(text: str) -> Phrase | None:
    """None for a text that cannot name a field."""
    if len(text) > LONGEST or _is_plainly_no_field(text):
        return None
    surface = _NUMBERING.sub("", text).rstrip(" .,:;*/»›>→-–—")
    if surface.count("]") > surface.count("["):
        surface = surface.rstrip("]")
    bare = _BRACKETS.sub("", surface).strip() if "(" in surface or "[" in surface else surface
    name, unit = _without_unit(bare)
    if len(name) < 2 or _NOT_IN_A_NAME.search(name):
        return None
    every = label_words(name)
    content = tuple(word for word in every if word_kind(word) != Word.JOINING)
    if not content or len(every) > MOST_WORDS:
        return None
    levels = known_levels(name)
    if is_listed_phrase(name, "services"):
        return None
    if not levels and (_is_ruled_out(every) or _holds_a_unit(name) or is_listed_phrase(name, "phrases/others")):
        return None
    kinds = [word_kind(word) for word in content]
    scholarly = sum(kind in SCHOLARLY for kind in kinds) / len(kinds)
    return Phrase(surface, name, label_key(name), unit, content, levels, scholarly, Word.DISCIPLINE in kinds)


def _is_plainly_no_field(text: str) -> bool:
    """Most of a page's lines end here, at the cost of one set look-up."""
    return not telltale_words().isdisjoint(text.partition("(")[0].partition("[")[0].lower().split())


def _is_ruled_out(every: list[str]) -> bool:
    kinds = [word_kind(word) for word in every]
    if Word.FOREIGN_TO_FIELDS in kinds or kinds[0] == Word.JOINING or kinds[-1] == Word.JOINING:
        return True
    head = next((word for word, after in pairwise(every) if after in _PREPOSITIONS), every[-1])
    return listed(head, "not-heads")


def _holds_a_unit(name: str) -> bool:
    return not words("unit-words").isdisjoint(name.lower().replace(",", " ").split())


def _without_unit(text: str) -> tuple[str, str | None]:
    folded = fold(text)
    if _unit_words().isdisjoint(folded.replace(",", " ").replace(".", " ").split()):
        return re.sub(r"^[Tt]he ", "", text), None
    text = _TWO_DONORS.sub("", NUMBERED_UNIT.sub(r"\1 of ", text))
    if opening := _openings().match(folded):
        return " ".join(text.split()[len(opening[1].split()) :]), word_pairs("extraction/unit-openings")[opening[1]]
    name, unit = strip_unit(text)
    if unit is None or text.lower().endswith("departments"):
        return re.sub(r"^[Tt]he ", "", text), None
    if text.endswith(name):
        before, name = label_words(text[: -len(name)]), name.partition(" at ")[0]
        if unit in TEACHING_UNITS and _runs_on(name, unit):
            return "", unit
        # "Dean, College of Law" and "Contact the School of Music" are about something else.
        is_about = any(word_kind(word) == Word.FOREIGN_TO_FIELDS for word in before)
        return ("" if is_about else name.removeprefix("Study of ")), unit
    name = _without_donor(name, unit)
    name = word_pairs("extraction/adjectives").get(fold(name), name)
    # "The Ashworth School" and "Vane Lab" name only a person.
    return (name if any(word_kind(word) in SCHOLARLY for word in label_words(name)) else ""), unit


def _runs_on(name: str, unit: str) -> bool:
    """As in "College of Law Visitor Policy": a known field, then words that are no field's."""
    every = label_words(name)
    if known_levels(name) or any(word_kind(word) == Word.JOINING for word in every[-2:]):
        return False
    for end in range(len(every) - 1, 0, -1):
        if min(known_levels(" ".join(every[:end])), default=2) < 2:
            rest = {word_kind(word) for word in every[end:]}
            return rest.isdisjoint((Word.DISCIPLINE, Word.JOINING)) and (Word.UNKNOWN in rest or unit == "college")
    return False


def _without_donor(name: str, unit: str) -> str:
    """ "Rosalind Vane Business" is business. A laboratory's name loses only an acronym."""
    parts = name.split()
    for start, part in enumerate(parts):
        kinds = {word_kind(word) for word in label_words(part)}
        if Word.FOREIGN_TO_FIELDS in kinds:
            break
        is_name = part.isupper() or (unit in TEACHING_UNITS and (part[0].isupper() or part in ("of", "the")))
        if not is_name or not kinds.isdisjoint(SCHOLARLY) or parts[start + 1 : start + 2] in (["and"], ["&"]):
            return " ".join(parts[start:])
    return name


def _cased(word: str, shouted: bool, capital_is_meant: bool) -> str:
    lower = word.lower()
    is_acronym = word.isupper() and len(word) < (4 if shouted else 6)
    if proper := _proper_words().get(lower.replace("’", "'")):
        return proper if is_acronym or not proper.isupper() else _plain(word)
    if shouted:
        return lower
    if len(word) > 1 and word_kind(fold(word)) in (*SCHOLARLY, Word.JOINING):
        return word if is_acronym and len(word) < 5 else lower
    return word if capital_is_meant else _plain(word)


def _plain(word: str) -> str:
    return word.lower() if word[1:].islower() else word


@cache
def _proper_words() -> dict[str, str]:
    return {word.lower(): word for word in words("proper")}


@cache
def _unit_words() -> frozenset[str]:
    openings = (opening.split()[0] for opening in word_pairs("extraction/unit-openings"))
    return frozenset(map(fold, (*openings, *" ".join(word_pairs("labels/units")).split())))


@cache
def _openings() -> re.Pattern[str]:
    openings = sorted(word_pairs("extraction/unit-openings"), key=lambda opening: (-len(opening), opening))
    return re.compile(f"({'|'.join(openings)}) (?!(?:fur|of|for|on|in) )")
