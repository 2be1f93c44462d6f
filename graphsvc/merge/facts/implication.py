"""Whether one meaning implies another."""

from collections.abc import Callable, Sequence
from itertools import pairwise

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
    return term.text == wanted.text or (wanted.key in term.covers and (term.plural or not wanted.plural))


def _subsequence(terms: Sequence[Term], wanted: Sequence[Term], fits: Fit, first: int) -> list[int] | None:
    places = iter(range(first, len(terms)))
    matched = []
    for term in wanted:
        place = next((place for place in places if fits(terms[place], term)), None)
        if place is None:
            return None
        matched.append(place)
    # "in 1867" is the second "in" of "in Warsaw in 1867".
    for number, (place, following) in enumerate(pairwise(matched)):
        if wanted[number].dep == "prep":
            matched[number] = max(each for each in range(place, following) if fits(terms[each], wanted[number]))
    return matched


def phrase_match(terms: Sequence[Term], wanted: Sequence[Term], fits: Fit, first: int) -> list[int] | None:
    """As a subsequence, but phrases such as "in the rain" and "at noon" may come in any order."""
    if whole := _subsequence(terms, wanted, fits, first):
        return whole
    verb = next((place for place, term in enumerate(wanted) if term.dep == "ROOT"), len(wanted))
    cuts = [place for place, term in enumerate(wanted) if place > verb and term.dep == "prep" and term.key != "of"]
    matched = _subsequence(terms, wanted[: cuts[0]], fits, first) if cuts else None
    if matched is None:
        return None
    for opening, end in pairwise([*cuts, len(wanted)]):
        phrase = wanted[opening:end]
        starts = (start for start in range(matched[0], len(terms)) if fits(terms[start], phrase[0]))
        tries = (_subsequence(terms[: start + len(phrase) + 1], phrase, fits, start) for start in starts)
        found = next((each for each in tries if each and not {*each} & {*matched}), None)
        if found is None:
            return None
        matched += found
    return matched


def embedding(specific: Meaning, general: Meaning, fits: Fit) -> list[int] | None:
    """The place in `specific` of each term of `general`, in order and with who does what unchanged."""
    first = 0
    while matched := phrase_match(specific.terms, general.terms, fits, first):
        if matched == list(range(len(specific.terms))) or _keeps_structure(specific, general, matched):
            return matched
        first = matched[0] + 1
    return None


def _keeps_structure(specific: Meaning, general: Meaning, matched: list[int]) -> bool:
    kept = set(matched)
    dropped = [term for place, term in enumerate(specific.terms) if place not in kept]
    if matched == sorted(matched) and all(_is_modifier(term) for term in dropped):
        return not any(_is_needed(term, specific) for term in dropped if term.parent in kept)
    for wanted, place in zip(general.terms, matched, strict=True):
        if wanted.key == "outside" and wanted.dep == "advmod":
            continue  # A whole phrase, such as "in a field", stands for it.
        parent = _parent(specific, place, kept)
        if parent is not None and parent not in kept:
            return False  # "the owner of a dog runs" does not say that a dog runs.
        if (
            wanted.dep == "ROOT"
            and parent is not None
            and specific.terms[place].dep != "conj"
            and not specific.terms[parent].in_subject
        ):
            return False
        free = wanted.dep in _FREE or specific.terms[place].dep == "conj" or parent is None
        if not free and wanted.parent is not None and parent != matched[wanted.parent]:
            return False
    doerless = not any(term.in_subject for term in general.terms) and general.ongoing
    return not any(
        _is_needed(term, specific) for term in dropped if term.parent in kept and not (doerless and term.in_subject)
    )


def _is_modifier(term: Term) -> bool:
    return term.dep in ("amod", "nummod") or (term.dep == "advmod" and term.text.endswith("ly"))


def _parent(meaning: Meaning, place: int, kept: set[int]) -> int | None:
    """The term's parent, looking through "a group of" and "X and"."""
    terms = meaning.terms
    term = terms[place]
    while term.parent is not None and term.parent not in kept:
        parent = terms[term.parent]
        portion = parent.key == "of" and parent.parent is not None and terms[parent.parent].key in senses("portions")
        # The subject has a second verb: "sings and plays", "who is playing".
        second = (("conj", term.parent), ("acl", place), ("relcl", place), ("prep", place))
        twin = term.dep == "nsubj" and any((terms[each].dep, terms[each].parent) in second for each in kept)
        if not (portion or twin or term.dep == "conj" or (term.key == "of" and parent.key in senses("portions"))):
            break
        term = parent
    return term.parent


def _is_needed(term: Term, meaning: Meaning) -> bool:
    """Whether the word above it means something else without it."""
    parent = meaning.terms[term.parent or 0]
    if term.key in senses("portions") or term.key in ("who", "which", "that"):
        return False
    if parent.kind in ("number", "date") and term.dep != "prep":
        return True
    shared = any(
        other.dep == "conj" and other.parent is not None and meaning.terms[other.parent] is term
        for other in meaning.terms
    )
    return not shared and (term.dep in _COMPLEMENTS or (term.dep == "dobj" and not meaning.ongoing))
