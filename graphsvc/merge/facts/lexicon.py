"""Which words mean the same, which is a kind of which, and which exclude each other."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from graphsvc.language.normalise import word_key
from graphsvc.language.statements.english import dictionary_words
from graphsvc.system.resources import word_lines

_DENYING_PREFIXES = {"adj": ("un", "non", "dis", "in", "im", "ir"), "verb": ("un", "dis")}


@cache
def _synonyms() -> dict[str, str]:
    lines = [[word_key(word) for word in line.split()] for line in word_lines("facts/synonyms")]
    return {word: line[0] for line in lines for word in line}


@lru_cache(maxsize=65_536)
def sense(lemma: str) -> str:
    """Equal for synonyms and spellings of a word."""
    key = word_key(lemma) if lemma.isalpha() else lemma
    return _synonyms().get(key, key)


def action_of(word: str) -> str:
    """The verb behind a word in -ing, or the word itself."""
    stem = word.removesuffix("ing")
    short = re.search(r"(?:^|[^aeiou])[aeiou][^aeiouwxy]$", stem)  # "hoping" is of "hope"; "hop" would double.
    guesses = [f"{stem}e", stem] if short else [stem, f"{stem}e"]
    if re.search(r"([bgmnprt])\1$", stem):
        guesses.insert(0, stem[:-1])
    guesses += [stem.removesuffix("l"), stem.removesuffix("y") + "ie"]
    return next(
        (guess for guess in guesses if stem != word and len(stem) > 1 and guess in dictionary_words("verb")), word
    )


@cache
def senses(name: str) -> frozenset[str]:
    return frozenset(map(sense, word_lines(f"facts/{name}")))


@cache
def _parents() -> dict[str, set[str]]:
    parents = defaultdict(set)
    for line in word_lines("facts/kinds"):
        parent, _, kinds = line.partition(": ")
        for kind in kinds.split():
            parents[sense(kind)].add(sense(parent))
    return dict(parents)


@lru_cache(maxsize=65_536)
def broader(key: str) -> frozenset[str]:
    """The sense and all that it is a kind of."""
    found = [key]
    for each in found:
        found += [parent for parent in _parents().get(each, ()) if parent not in found]
    return frozenset(found)


@cache
def _opposites() -> dict[str, frozenset[str]]:
    pairs = [[sense(word) for word in line.split()] for line in word_lines("facts/opposites")]
    return {
        word: frozenset(b if a == word else a for a, b in pairs if word in (a, b)) for pair in pairs for word in pair
    }


@lru_cache(maxsize=65_536)
def opposites(key: str) -> frozenset[str]:
    """From the list, and by a prefix of denial: "agree" and "disagree", "stable" and "unstable"."""
    listed = _opposites().get(key, frozenset())
    for part, prefixes in _DENYING_PREFIXES.items():
        words = dictionary_words(part)
        if key in words and len(key) > 3:
            forms = {form for prefix in prefixes for form in (prefix + key, key.removeprefix(prefix))}
            listed |= {sense(form) for form in forms - {key} if form in words and len(form) > 3}
    return listed
