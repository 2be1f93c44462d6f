"""Atomic statements: subject, predicate, object and qualifiers, read off the dependency tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graphsvc.language.statements import stance
from graphsvc.language.statements.clauses import (
    AUXILIARIES,
    SUBJECTS,
    VERBS,
    borrowed_auxiliaries,
    is_relative,
    subject_of,
)
from graphsvc.language.statements.phrases import Phrase, members, noun_phrase
from graphsvc.language.statements.sentences import QUOTES, Sentence, Word, in_order
from graphsvc.system.resources import word_list

_CLAUSES = ("ROOT", "conj", "ccomp", "advcl", "relcl", "acl", "parataxis", "pcomp")
_OBJECTS = ("dobj", "attr", "acomp", "oprd")
_PREPOSITIONS = ("prep", "agent", "dative")
_JOINING = ("between", "among")
_QUALIFIERS = (*_OBJECTS, *_PREPOSITIONS, "advmod", "npadvmod", "advcl", "xcomp", "ccomp")


@dataclass(frozen=True, slots=True)
class Statement:
    subject: Phrase
    predicate: Phrase
    object: Phrase | None
    qualifiers: tuple[Phrase, ...]
    denied: bool
    modality: stance.Modality
    speaker: Phrase | None  # Whose word it is, when not the writer's.
    construction: str  # The dependency that gave it: "ROOT", "relcl", "appos"...


def statements_of(sentence: Sentence) -> list[Statement]:
    """What the sentence asserts or reports. Questions, commands and if-clauses assert nothing."""
    if sentence.text.rstrip("\"'”’) ").endswith("?"):
        return []
    statements: list[Statement] = []
    for word in sentence.words:
        if word.pos in VERBS and word.dep in _CLAUSES and _is_asserted(word):
            statements += _of_verb(sentence, word)
        elif word.dep == "appos" and word.head and _is_apposition(sentence, word, word.head):
            statements.append(_of_apposition(sentence, word, word.head))
    return statements


def _is_asserted(verb: Word) -> bool:
    first = verb
    while first.dep == "conj" and first.head:
        first = first.head
    infinitive = any(child.tag == "TO" for child in (*first.children, *verb.children))
    if infinitive or first.dep == "xcomp" or stance.is_supposed(verb):
        return False
    if first.dep in ("acl", "relcl") and first.head:
        return _exists(first.head) and not first.child("mark")
    if first.dep == "pcomp" and not first.child(*SUBJECTS):
        return False
    if first.dep == "ccomp" and first.head and not _is_run_on(first):
        # "doubts that", "did not say that": the clause is only part of the outer statement.
        denials = [child for child in first.head.children if child.dep == "neg"]
        return stance.is_reported(first) and not stance.is_denied(denials, filter(None, [subject_of(first.head)]))
    return True


def _exists(noun: Word) -> bool:
    """Not so for "no drug that works" or "did not find a drug that works"."""
    if noun.pos not in ("NOUN", "PROPN", "PRON", "NUM") or stance.is_denied([], [noun]):
        return False
    definite = noun.pos == "PROPN" or any(child.lower == "the" or child.dep == "poss" for child in noun.children)
    return definite or not any(word.child("neg") for word in noun.ancestors())


def _is_run_on(verb: Word) -> bool:
    """The first half of "A; B", which the parser hangs under B."""
    head = verb.head
    return bool(verb.dep == "ccomp" and head and verb.index < head.index and not stance.is_reported(verb))


def _of_verb(sentence: Sentence, verb: Word) -> Iterator[Statement]:
    subject = verb.child("expl") or subject_of(verb)
    if subject is None:
        return
    predicate, verbs = _predicate(verb)
    parts = [part for part in _parts(verbs) if part is not subject and part not in predicate]
    target, preposition = _object(verbs[-1], parts)
    if not parts and verb.dep not in ("ROOT", "conj", "ccomp"):
        return
    # "began a study in 1995": the parser gives the date to the study.
    dates = [child for child in target.children if _is_date(child)] if target and target.dep == "dobj" else []
    rest = (part for part in (*parts, *dates) if part not in (target, preposition))
    qualifiers = tuple(_argument(sentence, part, verb) for part in rest)
    if preposition and target:
        predicate = in_order([*predicate, *preposition.subtree(without=[target])])
    implied = "is " if verb.dep == "acl" and verb.tag == "VBN" else ""
    said = Phrase(implied + sentence.spell(predicate), tuple(predicate), verb)
    own = [child for child in subject.children if verb is child or child in verb.ancestors()]
    denied = stance.is_denied(predicate, filter(None, (None if own else subject, target)))
    modality, speaker = _attribution(sentence, verb, predicate)
    objects: Sequence[Phrase | None] = [None]
    if target:
        together = denied or dates or target.dep == "ccomp" or (preposition and preposition.lower in _JOINING)
        objects = (not together and members(sentence, target)) or [_argument(sentence, target, verb, dates)]
    actor = noun_phrase(sentence, subject, own)
    for each in objects:
        yield Statement(actor, said, each, qualifiers, denied, modality, speaker, verb.dep)


def _is_date(part: Word) -> bool:
    noun = part.child("pobj")
    return part.lower in ("in", "on", "at", "during", "since") and bool(noun and noun.entity in ("DATE", "TIME"))


def _predicate(verb: Word) -> tuple[list[Word], list[Word]]:
    """The predicate's words, and its verbs: "began to sell" has two."""
    verbs = [verb]
    while (inner := verbs[-1].child("xcomp")) and inner.pos in VERBS and not verbs[-1].child(*_OBJECTS):
        if inner.index - verbs[-1].index > 3 or inner.child(*SUBJECTS):
            break
        verbs.append(inner)
    words = [*verbs, *borrowed_auxiliaries(verb)]
    for each in verbs:
        subject = each.child(*SUBJECTS)
        for child in each.children:
            inside = child.dep == "advmod" and child.index < each.index and child.tag != "WRB"
            if child.dep in (*AUXILIARIES, "neg", "prt") or (inside and (not subject or child.index > subject.index)):
                words += child.subtree()
    return in_order(words), verbs


def _parts(verbs: list[Word]) -> list[Word]:
    parts = [child for verb in verbs for child in verb.children if child.dep in _QUALIFIERS and child not in verbs]
    first, last = verbs[0], verbs[-1]
    if first.dep == "conj" and first.head and not first.child(*SUBJECTS):
        # "In 1990 she moved and married": the opening phrase holds for both.
        parts += [
            each for each in first.head.children if each.dep in ("prep", "advcl") and each.index < first.head.index
        ]
    twin = last.child("conj")
    if twin and twin.index == last.index + 2 and not twin.child(*SUBJECTS):
        # "buys and sells shares"
        parts += [child for child in twin.children if child.dep == "dobj"]
    idle = word_list("claims/connectives")
    return in_order(part for part in parts if part.tag != "WRB" and part.lower not in idle and not _is_run_on(part))


def _object(verb: Word, parts: list[Word]) -> tuple[Word | None, Word | None]:
    """The object, and the preposition that leads to it."""
    for deps in (_OBJECTS, ("ccomp",)):
        if direct := next((part for part in parts if part.dep in deps), None):
            return direct, None
    for part in parts:
        if (
            not _is_date(part)
            and part.dep in _PREPOSITIONS
            and part.index > verb.index
            and (noun := part.child("pobj", "pcomp"))
        ):
            return (None, None) if part.child("conj") else (noun, part)
    return None, None


def _argument(sentence: Sentence, head: Word, verb: Word, without: Sequence[Word] = ()) -> Phrase:
    if verb.dep == "relcl" and verb.head:
        antecedent = noun_phrase(sentence, verb.head, [verb])
        if is_relative(head):
            return antecedent
        if (noun := head.child("pobj")) and is_relative(noun):
            return Phrase(f"{head.text} {antecedent.text}", (head, *antecedent.words), head)
    return noun_phrase(sentence, head, without)


def _attribution(sentence: Sentence, verb: Word, predicate: list[Word]) -> tuple[stance.Modality, Phrase | None]:
    reporter = stance.reporting_verb(verb)
    speaker = subject_of(reporter) if reporter else stance.cited_source(verb)
    quotes = sum(word.text in QUOTES for word in sentence.words if word.index < verb.index)
    quoted = (quotes + sentence.in_quotation) % 2 == 1
    if not (reporter or speaker or quoted):
        return stance.hedge_of(verb, predicate), None
    return "quoted" if quoted else "reported", noun_phrase(sentence, speaker) if speaker else None


def _is_apposition(sentence: Sentence, word: Word, head: Word) -> bool:
    """ "Ada, a mathematician", but neither "Paris, France" nor an item of a list."""
    if {word.pos, head.pos} != {"PROPN", "NOUN"} or word.child("conj") or stance.is_supposed(word):
        return False
    return not word.entity.startswith("DATE") and len(sentence.words) > len(head.subtree()) + 1


def _of_apposition(sentence: Sentence, word: Word, head: Word) -> Statement:
    name, description = noun_phrase(sentence, head, [word]), noun_phrase(sentence, word)
    if word.pos == "PROPN":
        name, description = description, name
    modality, speaker = _attribution(sentence, word, [])
    denied = stance.is_denied([], [word])
    return Statement(name, Phrase("is", (), word), description, (), denied, modality, speaker, "appos")
