"""Whether one meaning implies another."""

from collections.abc import Callable, Sequence

from graphsvc.merge.facts.lexicon import senses
from graphsvc.merge.facts.meaning import Meaning
from graphsvc.merge.facts.terms import Term

Fit = Callable[[Term, Term], bool]
_COMPLEMENTS = ("prt", "ccomp", "xcomp", "acomp", "attr", "oprd", "pobj", "pcomp", "quantmod", "nsubj", "case")
_FREE = ("prep", "cc", "advmod", "agent")  # The parser attaches these too unevenly to compare.


def implies(specific: Meaning, general: Meaning) -> bool:
    """Whether `specific` says all that `general` does."""
    if specific.denial or general.denial or specific.mood != general.mood or not general.particular:
        return False
    return specific.particular and embedding(specific, general, _covers) is not None


def adds_only_colour(specific: Meaning, general: Meaning) -> bool:
    """Whether all that `specific` adds is adjectives, adverbs of manner and more exact words."""
    matched = embedding(specific, general, _covers) or []
    extra = [term for place, term in enumerate(specific.terms) if place not in matched]
    return all(term.kind == "word" and term.dep in ("amod", "advmod") for term in extra)


def _covers(term: Term, wanted: Term) -> bool:
    return wanted.key in term.covers and (term.plural or not wanted.plural)


def subsequence(terms: Sequence[Term], wanted: Sequence[Term], fits: Fit, first: int) -> list[int] | None:
    places = iter(range(first, len(terms)))
    matched = []
    for term in wanted:
        place = next((place for place in places if fits(terms[place], term)), None)
        if place is None:
            return None
        matched.append(place)
    return matched


def embedding(specific: Meaning, general: Meaning, fits: Fit) -> list[int] | None:
    """The place in `specific` of each term of `general`, in order and with who does what unchanged."""
    first = 0
    while matched := subsequence(specific.terms, general.terms, fits, first):
        if len(matched) == len(specific.terms) or _keeps_structure(specific, general, matched):
            return matched
        first = matched[0] + 1
    return None


def _keeps_structure(specific: Meaning, general: Meaning, matched: list[int]) -> bool:
    kept = set(matched)
    dropped = [term for place, term in enumerate(specific.terms) if place not in kept]
    if all(_is_modifier(term) for term in dropped):
        return not any(_is_needed(term, specific) for term in dropped if term.parent in kept)
    for wanted, place in zip(general.terms, matched, strict=True):
        parent = _parent(specific, place, kept)
        if parent is not None and parent not in kept:
            return False  # "the owner of a dog runs" does not say that a dog runs.
        free = wanted.dep in _FREE or specific.terms[place].dep == "conj" or parent is None
        if not free and wanted.parent is not None and parent != matched[wanted.parent]:
            return False
    return not any(_is_needed(term, specific) for term in dropped if term.parent in kept)


def _is_modifier(term: Term) -> bool:
    return term.dep in ("amod", "nummod") or (term.dep == "advmod" and term.text.endswith("ly"))


def _parent(meaning: Meaning, place: int, kept: set[int]) -> int | None:
    """The term's parent, looking through "a group of" and "X and"."""
    terms = meaning.terms
    term = terms[place]
    while term.parent is not None and term.parent not in kept:
        parent = terms[term.parent]
        portion = parent.key == "of" and parent.parent is not None and terms[parent.parent].key in senses("portions")
        twin = term.dep == "nsubj" and any(
            terms[each].dep == "conj" and terms[each].parent == term.parent for each in kept
        )
        if not (portion or twin or term.dep == "conj" or (term.key == "of" and parent.key in senses("portions"))):
            break
        term = parent
    return term.parent


def _is_needed(term: Term, meaning: Meaning) -> bool:
    """Whether the word above it means something else without it."""
    parent = meaning.terms[term.parent or 0]
    if term.key in senses("portions"):
        return False
    if parent.kind in ("number", "date") and term.dep != "prep":
        return True
    shared = any(
        other.dep == "conj" and other.parent is not None and meaning.terms[other.parent] is term
        for other in meaning.terms
    )
    return not shared and (term.dep in _COMPLEMENTS or (term.dep == "dobj" and not meaning.ongoing))
