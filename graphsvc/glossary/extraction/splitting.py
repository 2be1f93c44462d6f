"""Lines and lists of topics as single phrases."""

import re
from functools import lru_cache

from graphsvc.glossary.extraction.lexicon import MEMO_SIZE, Word, known_levels, word_kind, words
from graphsvc.glossary.extraction.phrase import read_phrase
from graphsvc.language.normalise import label_words, strip_unit

_LEAD = re.compile(r":\s+|\s[-–—]{1,2}\s|—|,? including (?=\w)")
_STRONG_SEPARATOR = re.compile(r"\s*[;|•·»›]\s*|\s/+\s|\s>\s")
_COMMA = re.compile(r",\s+(?![^()]*\))")
_AND = re.compile(r"\s(?:and|&|or|und|y|et)\s")
_OPENING_AND = re.compile(r"^(?:and|&|or|und|y|et)\s")
_ADJECTIVE = re.compile(r"(?:al|ic|ive|ar|ed|ous|ian|an|ile|less|ble|ent|ary|ern|-)$")
_NOUNS_LIKE_ADJECTIVES = ("ment", "music", "logic", "retrieval", "rhetoric", "arithmetic")


def split_lead(text: str) -> tuple[str, str]:
    """ "Optics: lasers, holography" is a lead and the rest. A line without one is all rest."""
    parts = _LEAD.split(text, maxsplit=1)
    return (parts[0], parts[1]) if len(parts) == 2 and parts[0].count("(") == parts[0].count(")") else ("", text)


@lru_cache(MEMO_SIZE)
def split_line(text: str, surely_a_list: bool = False) -> tuple[str, ...]:
    """The names in a line. Commas part names only where the line is not one name, as a department's often is."""
    parts = [part for part in _STRONG_SEPARATOR.split(text) if part]
    if len(parts) > 1:
        return tuple(_OPENING_AND.sub("", part) for part in parts)
    parts = _COMMA.split(text)
    if len(parts) > 1 and not known_levels(text) and (surely_a_list or _is_a_list(text, parts)):
        # Where another item has its own "and", the last one's is no sign of the list's end.
        return split_list(text, pair_at_end=not any(map(_AND.search, parts[:-1])))
    return (text,)


def split_list(text: str, pair_at_end: bool = True) -> tuple[str, ...]:
    """ "A, B and C" as three topics. A pair that is one field, or whose words share a noun, stays whole."""
    parts = [part for part in _COMMA.split(text.rstrip(". ")) if part]
    if not parts:
        return ()
    last = parts.pop()
    parts += _split_pair(last) if pair_at_end and not _OPENING_AND.match(last) else [last]
    topics: list[str] = []
    modifiers: list[str] = []
    for part in parts:
        # In "cell, molecular and developmental biology", the adjectives wait for their noun.
        if _is_adjective(part):
            modifiers.append(part)
        elif modifiers and _AND.search(f" {part}"):
            topics.append(next(iter(re.findall(f"{re.escape(modifiers[0])}.*?{re.escape(part)}", text)), part))
            modifiers = []
        else:
            topics.append(_OPENING_AND.sub("", part))
            modifiers = []
    return tuple(topics)


def _split_pair(text: str) -> list[str]:
    for joint in _AND.finditer(text):
        left, right = text[: joint.start()], text[joint.end() :]
        around = f"{left.split()[-1]} and {right.split()[0]}" if left.strip() and right.strip() else text
        if known_levels(text) or known_levels(around) or _is_adjective(left.rpartition(" ")[2]):
            continue
        if _stands_alone(left, beside=right) and _stands_alone(right, beside=left):
            return [left, right]
    return [text]


def _stands_alone(text: str, beside: str) -> bool:
    every = label_words(text)
    if len(every) != 1:
        return True
    return bool(known_levels(text)) or word_kind(every[0]) == Word.DISCIPLINE or bool(known_levels(beside))


def _is_adjective(text: str) -> bool:
    word = text.lower()
    if " " in word or word.endswith(_NOUNS_LIKE_ADJECTIVES) or word in words("disciplines"):
        return False
    return bool(_ADJECTIVE.search(word))


def _is_a_list(text: str, parts: list[str]) -> bool:
    if strip_unit(text)[1]:
        return any(strip_unit(part)[1] for part in parts[1:])
    if not _AND.search(f" {parts[-1]}"):
        return len(parts) > 2 or all((phrase := read_phrase(part)) and phrase.levels for part in parts)
    long_parts = sum(" " in _OPENING_AND.sub("", part) for part in parts[:-1])
    is_spanish = " y " in text or " e " in text
    return len(parts) > 4 or (long_parts > 1 and not is_spanish)
