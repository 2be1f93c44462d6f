"""A phrase as a glossary writes it."""

import re
from functools import cache

from graphsvc.glossary.extraction.lexicon import (
    SCHOLARLY,
    Word,
    word_kind,
    words,
)
from graphsvc.glossary.extraction.phrase import Phrase
from graphsvc.language.normalise import fold

_AND = {"de": "und", "es": "y", "fr": "et", "it": "e", "pt": "e"}
_LETTERS = re.compile(r"[^\W_]+(?:['’]s)?")
_REGION = re.compile(r"\b(?:middle|near|central|south\w*|north\w*|west|native|new|old)(?= [A-Z][a-z])")
_PLAIN_ENDING = re.compile(r"(?:ive|al|ed|ing|ion|ity|es|ent)$")


def styled(phrase: Phrase, language: str) -> str:
    """In lower case, but for acronyms, proper names and German nouns."""
    name = re.sub(r"\s*&\s*" if " &" in phrase.name else r"\s\+\s", f" {_AND.get(language, 'and')} ", phrase.name)
    shouted = phrase.surface.isupper() and (len(phrase.surface) > 5 or phrase.has_discipline)
    if language == "de":
        return name.title().replace(" Und ", " und ") if shouted else name
    name = re.sub(r"(?<=\w)- (?=and )", " ", name)
    in_sentence_case = any(word.islower() and word_kind(word) != Word.JOINING for word in name.split())
    name = _LETTERS.sub(lambda word: _cased(word[0], shouted, in_sentence_case and word.start() > 0), name)
    return _REGION.sub(lambda word: word[0].capitalize(), name)


def _cased(word: str, shouted: bool, capital_is_meant: bool) -> str:
    lower = word.lower()
    is_acronym = word.isupper() and len(word) < (4 if shouted else 6)
    if proper := _proper_words().get(lower.replace("’", "'")):
        return proper if is_acronym or not proper.isupper() else _plain(word)
    if shouted:
        return lower
    if len(word) > 1 and word_kind(fold(word)) in (*SCHOLARLY, Word.JOINING):
        return word if is_acronym and len(word) < 5 else lower
    return word if capital_is_meant and not _PLAIN_ENDING.search(word) else _plain(word)


def _plain(word: str) -> str:
    return word.lower() if word[1:].islower() else word


@cache
def _proper_words() -> dict[str, str]:
    return {word.lower(): word for word in words("proper")}
