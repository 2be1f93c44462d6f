"""Names of people, and what a writer tells of their own age, home or employer."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

from graphsvc.language.parsing import english
from graphsvc.language.personal_data.identifiers import PersonalData
from graphsvc.language.statements import Sentence, Word
from graphsvc.language.statements.english import is_unfamiliar
from graphsvc.system.files import read_bytes
from graphsvc.system.resources import word_list

_PLACES = ("GPE", "LOC", "FAC", "NORP", "LANGUAGE")
_SELVES = ("i", "we", "he", "she")
_INITIAL = re.compile(r"[^\W\d_a-z]\.?")
_INTRODUCED = re.compile(
    r"(?i)(?:\b(?:my|his|her|your|first|last|full|maiden|given) name(?: is|'s| was|\?)|\b(?:sur)?name:"
    r"|\b(?:named?|calls?|called) (?:me|him|her)|\b(?:dear|hi|hello|thanks|regards|sincerely|i am|i'm),?)[\s\"“]*$"
)
_OWN_NAME = re.compile(r"(?i)\b(?:my|his|her) (?:\w+ )?name(?: is|'s) (?!not\b|on\b|in\b|\w+ed\b)(\w+)")
_AGE = re.compile(
    r"(?i)\b\d{1,3}[ -](?:years?|yrs?)[ -]old(?= (?:\w+ )?(?:fe)?male| (?:wo)?man| boy| girl| child| patient)"
    r"|\b\d{1,3} ?y/?o\b|\bage: ?\d+"
    r"|\b(?:i|she|he)(?:'m|’m|'s| am| is| was| just| have| has| will| be| now){0,3}(?: turn(?:ed|s|ing)?)? \d{1,3}"
    r"(?= years? old|\s*[.,!;]\D|\s*[.!]?$)"
)


def find_people(sentence: Sentence) -> Iterator[PersonalData]:
    for age in _AGE.finditer(sentence.text):
        yield PersonalData(sentence.start + age.start(), sentence.start + age.end(), "age")
    for name in _OWN_NAME.finditer(sentence.text):
        yield PersonalData(sentence.start + name.start(1), sentence.start + name.end(1), "name")
    for capitalised, group in groupby(sentence.words, _may_be_name):
        if not capitalised:
            continue
        run = list(group)
        if _is_person(sentence, run):
            yield PersonalData(run[0].start, run[-1].end, "name")
        elif _is_whereabouts(run[-1]):
            yield PersonalData(run[0].start, run[-1].end, "whereabouts")


def _may_be_name(word: Word) -> bool:
    if word.entity == "PERSON" or word.lower in word_list("claims/given_names"):
        return word.text[0].isalpha()
    if word.entity in _PLACES:
        return True
    return word.text[0].isupper() and (
        is_unfamiliar(word) or (word.pos == "PROPN" and word.entity not in ("DATE", "TIME"))
    )


def _is_person(sentence: Sentence, run: Sequence[Word]) -> bool:
    first, last = run[0], run[-1]
    place = first.index - sentence.words[0].index
    before = sentence.words[place - 1].lower if place else ""
    titles = word_list("claims/titles")
    earlier = [word.lower.rstrip(".") for word in sentence.words[max(place - 2, 0) : place] if word.text != "."]
    if (
        titles.intersection([*earlier[-1:], *(word.lower.rstrip(".") for word in run[:-1])])
        and last.lower not in titles
    ):
        return True
    offset = first.start - sentence.start
    if _INTRODUCED.search(sentence.text, max(offset - 30, 0), offset):
        return True
    things = word_list("claims/not_people")
    named_after = last.dep in ("compound", "poss", "amod") and last.head and last.head.lower in things
    if (
        named_after
        or last.lower.rstrip(".") in things
        or (before in ("the", "a", "an") and last.dep != "poss" and len(run) == 1)
    ):
        return False
    if any(word.entity == "PERSON" for word in run) or first.lower in word_list("claims/given_names"):
        return True
    if before == "the" or not all(word.text.istitle() or not word.text.isascii() for word in run):
        return False
    if len(run) > 2 and any(_INITIAL.fullmatch(word.text) for word in run[1:-1]):
        return True
    rare = any(map(is_unfamiliar, run))
    if len(run) > 1 and rare:
        return True
    return (rare or not last.entity) and _acts_as_person(sentence, run)


def _acts_as_person(sentence: Sentence, run: Sequence[Word]) -> bool:
    word, head = run[-1], run[-1].head
    following = sentence.words[word.index - sentence.words[0].index + 1 :]
    addressed = run[0] is sentence.words[0] and following and following[0].text in (",", ":")
    if addressed and any(each.lower in ("i", "you", "your", "please") for each in following):
        return True
    if head is None:
        return False
    if word.dep in ("nsubj", "nsubjpass", "dobj", "dative") and head.lemma in word_list("claims/personal_verbs"):
        return True
    # "Ada's phone", "my sister Ada", "Ada is a student"
    linked = [head] if word.dep in ("poss", "appos") else head.children if head.lemma == "be" else []
    return any(each.lemma in word_list("claims/personal_nouns") for each in linked)


def _is_whereabouts(name: Word) -> bool:
    """ "I moved to Oslo", "she works for Acme"."""
    verb = next((word for word in name.ancestors() if word.child("nsubj", "nsubjpass")), None)
    subject = verb.child("nsubj", "nsubjpass") if verb else None
    if verb is None or subject is None or subject.lower not in _SELVES:
        return False
    verbs = {word.lemma for word in name.ancestors()}
    return bool(verbs & word_list("claims/whereabouts")) or (verb.lemma == "be" and name.entity in _PLACES)
