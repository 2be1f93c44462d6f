"""Whether two meanings cannot both hold: by denial, by a rival number, date or name, or by an opposite."""

from collections.abc import Sequence

from graphsvc.merge.facts.implication import embedding, phrase_match
from graphsvc.merge.facts.lexicon import opposites, senses
from graphsvc.merge.facts.meaning import Meaning
from graphsvc.merge.facts.terms import Term
from graphsvc.system.resources import word_list

_INNER = ("ccomp", "xcomp", "acl", "relcl", "advcl", "pcomp")
_GLUE = ("and", "or", "up", "there", "be", "is", "are", "being", "who", "which")
_VAGUE = frozenset(["be", "do", "move", "make", "something"])
_PLACING = ("in", "on", "at")


def contradicts(one: Meaning, other: Meaning, neighbours: Sequence[Term] = ()) -> bool:
    """Whether `one` asserts what `other` denies, or gives its rival value or its opposite.

    `neighbours` are the terms of the clauses that follow `one` in its sentence: "no man is singing and dancing"
    denies two clauses together.
    """
    if one.denial or _tense(one) != _tense(other):
        return False
    if not other.denial:
        return one.mood == other.mood and _is_rival(one, other)
    if {"may", "might"} & {*other.mood} or any(term.key == "some" and term.in_subject for term in other.terms):
        return False  # "may not" and "some do not" leave room for the opposite.
    if "passive" in other.mood and "passive" not in one.mood:
        return False
    return _asserts(one, other, neighbours)


def _tense(meaning: Meaning) -> tuple[str, ...]:
    return tuple(mark for mark in meaning.mood if mark not in ("passive", "perfect"))


def denied_terms(meaning: Meaning) -> list[Term]:
    return [term for term in meaning.terms if term.key not in _GLUE]


def _asserts(one: Meaning, denied: Meaning, neighbours: Sequence[Term]) -> bool:
    """By word order more than by the tree, since the parser reads a clause and its denial differently."""
    wanted = denied_terms(denied)
    terms = [*one.terms, *neighbours]
    matched = phrase_match(terms, wanted, _falls_under, 0)
    if not matched:
        return (denied.ongoing or one.ongoing) and _shows_scene(one, wanted, terms)
    if matched[0] >= len(one.terms):
        return False
    if len(wanted) == len(denied_terms(one)) and max(matched) < len(one.terms):
        return True
    if max(matched) >= len(one.terms) and not any(one.verb in term.covers for term in wanted):
        return False
    # "the owner of a dog barks", "saw a dog bark" and "almost barked" do not assert that this dog barks.
    for term in terms[: matched[0]] if wanted[0].dep != "ROOT" else ():
        if term.dep in ("ROOT", "prep", "nsubj") and term.key != "of" and term.key not in senses("portions"):
            return False
    inner = any(term.dep == "ROOT" and terms[place].dep in _INNER for term, place in zip(wanted, matched, strict=True))
    return not inner and not any(term.key in senses("binding") and term.text != "always" for term in one.terms)


def _shows_scene(one: Meaning, wanted: list[Term], terms: list[Term]) -> bool:
    """Whether the same doer and all else that is denied are in the scene, in any order."""
    if not one.particular or not _has_doer(one, wanted) or not any(term.dep == "ROOT" for term in wanted):
        return False
    exact = _places_exactly(terms, wanted)
    return all(_is_among(terms, term) for term in wanted if exact or term.key not in senses("light_prepositions"))


def could_be_scene(one: Meaning, denied: Meaning) -> bool:
    """What embeddings miss: who does it, when, where exactly, and each number and name."""
    wanted = denied_terms(denied)
    found = [term for term in wanted if _is_among(one.terms, term)]
    if _tense(one) != _tense(denied) or not _has_doer(one, wanted) or len(found) < 2:
        return False
    missing = [term for term in wanted if term not in found]
    moved = _places_exactly(one.terms, wanted) and any(term.dep == "prep" for term in missing)
    opposed = any(opposites(term.key) & other.covers for term in missing for other in one.terms)
    return not moved and not opposed and all(term.kind == "word" for term in missing)


def _has_doer(one: Meaning, wanted: list[Term]) -> bool:
    ours = [term for term in one.terms if term.in_subject and term.dep in ("nsubj", "conj")]
    return all(_is_among(ours, term) for term in wanted if term.dep == "nsubj" and term.in_subject)


def _places_exactly(terms: Sequence[Term], wanted: list[Term]) -> bool:
    """As "under the box" does, beside "not on the box"."""
    named = {term.key for term in wanted} | senses("light_prepositions")
    return any(term.dep == "prep" and term.key not in named for term in terms)


def _is_among(terms: Sequence[Term], denied: Term) -> bool:
    return any(_falls_under(term, denied) for term in terms)


def is_loose(term: Term) -> bool:
    """Whether a term with another key may fall under it, so that it is a poor one to search by."""
    return (
        term.key.endswith("ing")
        or (term.dep == "ROOT" and len(term.covers) > 1)
        or term.key in senses("light_prepositions")
    )


def _falls_under(term: Term, denied: Term) -> bool:
    # "is cutting" and "is not slicing" are tagged too: a reader takes them for one action.
    verbal = (denied.key.endswith("ing") or denied.dep == "ROOT") and term.key in denied.covers - _VAGUE
    placed = term.key in _PLACING and denied.key in _PLACING
    return denied.key in term.covers or denied.text == term.text or verbal or placed


def can_differ(term: Term, meaning: Meaning) -> bool:
    """Whether another word in this term's place could make a conflict."""
    if term.kind == "word":
        picks_out = term.dep in ("compound", "acl") or (term.dep == "amod" and meaning.ongoing)  # "playing a big drum"
        in_turn = term.dep == "ROOT" and term.key in senses("steps") and not meaning.ongoing  # "push", then "pull"
        return bool(opposites(term.key)) and not term.in_subject and not picks_out and not in_turn
    if term.kind == "number":
        return not term.in_subject and not meaning.ongoing and not _is_limit(term, meaning)
    once = meaning.verb in senses("once")
    if term.kind == "date":
        return not term.in_subject and (once or term.dep == "attr")
    return (meaning.unique and term.dep in ("attr", "nsubj")) or (once and _is_answer(term, meaning))


def _is_limit(number: Term, meaning: Meaning) -> bool:
    """As in "more than 400", which "more than 500" does not dispute."""
    before = meaning.terms[: meaning.terms.index(number)][-1:]
    return any(term.text in word_list("facts/bounds") and term.dep != "prep" for term in before)


def _is_answer(name: Term, meaning: Meaning) -> bool:
    """Oslo in "Ada was born in Oslo", and Ada in "Ada founded Acme"."""
    if name.in_subject:
        return name.dep == "nsubj" and any(term.dep == "dobj" and term.kind == "name" for term in meaning.terms)
    return name.dep == "pobj" and not any(term.dep == "dobj" for term in meaning.terms)


def _is_rival(one: Meaning, other: Meaning) -> bool:
    def differs(term: Term, wanted: Term) -> bool:
        if term.kind != wanted.kind or not can_differ(wanted, other):
            return False
        if term.kind == "word":
            return bool(term.covers & opposites(wanted.key))
        # "1932" and "May 1932", or "Curie" and "Marie Curie", agree.
        ours, theirs = set(term.key.split()), set(wanted.key.split())
        return one.definite and (term.kind == "number" or not (ours <= theirs or theirs <= ours))

    def fits(term: Term, wanted: Term) -> bool:
        return wanted.key in term.covers or differs(term, wanted)

    matched = embedding(one, other, fits)
    if matched is None:
        return False
    # With a further date or condition, both may hold: "had 5 staff" and "had 9 staff in 2020".
    extra = [term for place, term in enumerate(one.terms) if place not in matched]
    settled = other.verb in senses("once") or ("past" not in other.mood and all(term.kind == "word" for term in extra))
    if extra and not (settled and one.particular and other.particular):
        return False
    return sum(term.key not in one.terms[place].covers for place, term in zip(matched, other.terms, strict=True)) == 1
