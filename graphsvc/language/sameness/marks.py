"""What `label_key` folds away, and may yet set two labels apart: SiC and sic, AIDS and aids, glasses and glass."""

import re
from functools import cache, lru_cache

from graphsvc.language.analyser import is_joining_word
from graphsvc.language.normalise import fold, label_key, word_pairs
from graphsvc.language.sameness.initials import is_speakable
from graphsvc.language.vocabulary import backbone
from graphsvc.system.resources import word_list

PLURAL = "plural"

_SHORT_WITH_CAPITALS = re.compile(r"\b[A-Z][a-z]?[A-Z][A-Za-z]{0,2}\b")


def term_key(label: str) -> str:
    """Equal for labels that are surely variants."""
    mark = mark_of(label)
    return f"{label_key(label)}\t{mark}" if mark else label_key(label)


@lru_cache(2**18)
def mark_of(label: str) -> str:
    """The formulas and acronyms in it that could be taken for words, or that it is a plural with its own meaning."""
    # In a phrase that is all capitals, capitals say nothing.
    if not label.islower() and not (label.isupper() and " " in label):
        words = _SHORT_WITH_CAPITALS.findall(label)
        if telling := [word for word in words if _is_telling(word, alone=word == label.strip())]:
            return " ".join(telling)
    if label.endswith(("s", "S")):
        text = fold(label)
        if text in word_list("labels/own-plurals") or (text.endswith("ings") and " " not in text and len(text) > 7):
            return PLURAL
    return ""


@lru_cache(2**16)
def _is_telling(word: str, *, alone: bool) -> bool:
    lower = word.lower()
    if is_joining_word(lower):
        return False
    if word.title() in word_pairs("labels/elements") and len(word) == 2:
        return word.isupper()  # CO, Co
    if not word.isupper():
        is_formula = all(symbol in word_pairs("labels/elements") for symbol in re.findall("[A-Z][a-z]*", word))
        return is_formula and is_speakable(lower)
    # A longer word, or a college's name, is more likely a heading in capitals: MUSIC, DATA, LAW.
    if len(word) > 3:
        return len(word) == 4 and lower in backbone_words() and lower not in word_list("labels/plain-words")
    entries = backbone().find(word)
    if any(entry.level == 0 and entry.label == lower for entry in entries):
        return False
    return lower in backbone_words() or (alone and not entries and is_speakable(lower))


@cache
def backbone_words() -> frozenset[str]:
    """Those that it writes in lower case."""
    text = " ".join(f"{entry.label} {entry.definition}" for entry in backbone())
    return frozenset(re.findall(r"\b[a-z]{2,}\b", text))
