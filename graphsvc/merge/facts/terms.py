"""The units that are compared: a word's sense, or a whole number, date or name."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from graphsvc.language.normalise import word_pairs
from graphsvc.language.statements import Word
from graphsvc.merge.facts.arrangement import Arrangement, only_places
from graphsvc.merge.facts.lexicon import action_of, broader, sense, senses
from graphsvc.system.resources import word_list

Kind = Literal["word", "number", "date", "name"]
_BARE = ("nsubjpass", "auxpass", "punct")
_OVER_GROUND = ("in", "on", "through", "across")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")
_DECIMAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{1,9})?")
_YEAR = re.compile(r"(?:1\d|20)\d\ds?")


@dataclass(frozen=True, slots=True)
class Term:
    key: str
    text: str
    covers: frozenset[str]  # The keys that it implies.
    kind: Kind
    plural: bool
    dep: str
    parent: int | None  # The place of the term that it depends on.
    in_subject: bool


def terms_of(words: list[Word], shape: Arrangement) -> tuple[Term, ...]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and _joins(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    runs = [run for run in runs if _idiom(run) != "-"]
    place = {word: number for number, run in enumerate(runs) for word in run}
    doer = set(shape.doer)
    return tuple(_term(run, place, shape, run[0] in doer) for run in runs)


def _idiom(run: list[Word]) -> str | None:
    if len(run) != 2 or run[0].tag == "NNS" or run[0].child("nummod", "amod"):
        return None
    return word_pairs("facts/idioms").get(f"{run[0].lemma} {run[1].lower}")


def _joins(last: Word, word: Word) -> bool:
    """Whether they are parts of one term, as in "New York", "5 million", "3 May 1932" and "close to"."""
    kinds = {_kind(last), _kind(word)}
    if kinds == {"word"}:
        return _idiom([last, word]) is not None
    # A comma may stand in "May 3, 1932", and a hyphen in "twenty-five".
    dated = _kind(word) == "date" and word.text.isdigit() and last.head is word.head and _kind(last) == "number"
    spelled = last.lower.endswith("ty") and kinds == {"number"} and last.head is word
    adjacent = 0 < word.index - last.index <= (2 if dated or spelled else 1)
    return adjacent and (len(kinds) == 1 or kinds == {"date", "number"})


def _term(run: list[Word], place: dict[Word, int], shape: Arrangement, in_subject: bool) -> Term:
    head = next((word for word in run if word.head not in run), run[-1])
    kind = "date" if any(_kind(word) == "date" for word in run) else _kind(head)
    keys = [sense(idiom)] if (idiom := _idiom(run)) and idiom != "-" else [_key(word) for word in run]
    key = " ".join(sorted(keys) if kind == "date" and any(map(str.isalpha, keys)) else keys)
    if kind == "number":
        key = _amount(keys) or key
    covers = frozenset([key]) if kind == "name" else _covered(key, head, shape)
    if in_subject or head.dep != "pobj":
        covers -= {"outside"} - {key}
    if head.pos == "NOUN" and not in_subject and "person" not in covers:
        covers |= {"something"}
    text = " ".join(word.lower if word.text.istitle() else word.text for word in run)
    return Term(key, text, covers, kind, _is_plural(head, place), *_role(head, place, shape), in_subject)


def _covered(key: str, word: Word, shape: Arrangement) -> frozenset[str]:
    """What the sense implies anywhere, and what it implies among these words."""
    covers = broader(key)
    if key.endswith("ing"):
        covers |= broader(sense(action_of(key)))  # The tagger takes many a verb in -ing for a noun.
    noun = sense(under.lemma) if (under := word.child("pobj")) else ""
    if key in ("in", "with") and not broader(noun).isdisjoint(map(sense, ("clothes", "hat", "shoe"))):
        covers |= {"wear"}
    if key == "wear" and word.dep in ("acl", "relcl"):
        covers |= {"in", "with"}
    if key == "have" and word.child("dobj"):
        covers |= {"with"}
    if key in _OVER_GROUND and noun in senses("grounds"):
        ongoing = any(each.tag == "VBG" for each in (shape.verb, *shape.verb.children))
        covers |= {*_OVER_GROUND} - {"across"} if ongoing else set()
    return covers | {"group"} if _is_grouped(word) else covers


def _is_grouped(noun: Word) -> bool:
    measure = noun.head.head if noun.head and noun.head.lower == "of" else None
    return bool(measure and measure.lower in ("group", "bunch"))


def _is_plural(noun: Word, place: dict[Word, int]) -> bool:
    if noun.child("nummod") and _key(noun) in map(sense, word_pairs("facts/units").values()):
        return True  # "5 km" is "5 kilometres".
    if noun.dep == "pobj" and noun.head not in place and not _is_grouped(noun):
        return False  # "a pen for cows" is a cow pen.
    return noun.tag == "NNS" or noun.lower == "people"


def _amount(keys: list[str]) -> str | None:
    """The digits of "2.5 million" or "twenty-five"."""
    if len(keys) != 2 or not _DECIMAL.fullmatch(keys[0]):
        return None
    if factor := word_pairs("facts/magnitudes").get(keys[1]):
        return f"{(Decimal(keys[0]) * int(factor)).normalize():f}"
    return keys[0][0] + keys[1] if re.fullmatch(r"[2-9]0 [1-9]", " ".join(keys)) else None


def _role(word: Word, place: dict[Word, int], shape: Arrangement) -> tuple[str, int | None]:
    """The word's dependency and parent in the active voice."""
    verb = place.get(shape.verb)
    parent = next((place[above] for above in word.ancestors() if above in place), None)
    if word is shape.verb:
        return "ROOT", None
    if word is shape.subject or (
        shape.subject not in place and word.head and word.head.head is shape.subject and word.dep == "pobj"
    ):
        return "nsubj" if shape.doer else "dobj", verb
    if word.dep == "nsubj" and word.head is shape.verb and shape.subject and shape.subject.dep == "attr":
        return "attr", verb
    if shape.turned and word.dep in ("nsubjpass", "nsubj", "attr") and parent in (None, verb):
        return "dobj", verb
    moved_forward = word.head not in place and parent is not None and parent > place[word]
    return "amod" if moved_forward and word.dep in ("pobj", "acomp", "attr") else word.dep, parent


def _kind(word: Word) -> Kind:
    if _YEAR.fullmatch(word.text) and not (word.dep == "nummod" and word.head and word.head.pos != "PROPN"):
        return "date"
    if word.pos == "PROPN" and word.text[0].isupper():
        return "date" if word.lower in word_list("facts/months") else "name"
    head = word.head
    if word.pos == "NUM" and head and head.index == word.index - 1 and _kind(head) == "name":
        return "name"  # "Python 3.12"
    counted = word.pos == "NUM" and (word.lower != "one" or word.dep == "nummod")
    counted = counted or (word.lower.endswith("th") and word.lower in word_pairs("facts/numbers"))
    return "number" if counted or word.text[0].isdigit() else "word"


def _key(word: Word) -> str:
    text = unicodedata.normalize("NFC", word.text)
    if word.child("nummod") and text in word_pairs("facts/units"):
        return sense(word_pairs("facts/units")[text])
    if _kind(word) != "word":
        text = text.replace(",", "") if _GROUPED.fullmatch(text) else text
        return word_pairs("facts/numbers").get(word.lower, text.lower() if text.istitle() else text)
    if word.lower == "one" and word.child("det"):
        return "person"
    if only_places(word):
        return "be"
    if word.lower in ("on", "off") and word.head and word.head.lemma in ("turn", "switch"):
        return "enable" if word.lower == "on" else "disable"
    if not (text.islower() or text.istitle()):
        return text  # "mW" is not "MW".
    if word.tag == "VBN" and word.dep == "relcl" and all(child.dep in _BARE for child in word.children):
        return sense(text.lower())  # "which is crowded"
    if word.tag == "VBG":
        return sense(action_of(word.lower))
    inflected = word.pos in ("NOUN", "VERB", "AUX") and word.dep not in ("amod", "auxpass")
    tense = " past" if word.tag == "VBD" and word.dep not in ("ROOT", "conj") else ""
    return sense(unicodedata.normalize("NFC", word.lemma) if inflected else text.lower()) + tense
