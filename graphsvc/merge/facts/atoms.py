"""Snippets cut into atoms: clauses that stand alone, each with its meaning and its source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graphsvc.language.statements import Clause, Sentence, independent_clauses, parse_sentences
from graphsvc.language.statements.english import foreign_language
from graphsvc.language.statements.stance import is_negation
from graphsvc.merge.facts.meaning import Meaning, meaning_of
from graphsvc.merge.facts.records import Snippet
from graphsvc.merge.facts.terms import Term
from graphsvc.system.resources import word_list

_NOTHING = Meaning((), "", (), False, False, False, "", False)
_NOBODY = Snippet("", "")
_RESTRICTING = ("relcl", "advcl")
_COMPATIBLE = ("may", "might", "some", "if", "?")  # With these, a sentence and its denial can both hold.


@dataclass(frozen=True, slots=True, eq=False)
class Atom:
    text: str
    meaning: Meaning
    about: str = ""  # For "She was born in 1867": the clause that says who. Only atoms about the same are compared.
    neighbours: tuple[Term, ...] = ()  # Of the asserted clauses after it in its sentence.
    outline: str = ""  # Its sentence without any denial, which no parsing error can change.
    denies: bool = False
    snippet: Snippet = _NOBODY


def atomise(snippets: Sequence[Snippet]) -> list[Atom]:
    """At least one atom for each snippet, which between them hold all its words."""
    texts = sorted({snippet.text for snippet in snippets})
    atoms: dict[str, list[Atom]] = defaultdict(list)
    for number, sentence in parse_sentences(texts, entities=False):
        earlier = atoms[texts[number]]
        earlier += _of_sentence(sentence, earlier[-1] if earlier else None)
    return [
        replace(atom, snippet=snippet)
        for snippet in snippets
        for atom in atoms[snippet.text] or [Atom(snippet.text, _NOTHING)]
    ]


def _of_sentence(sentence: Sentence, before: Atom | None) -> Iterator[Atom]:
    if foreign_language(sentence):
        # The parser would take "nicht" for a detail that can be left out.
        yield Atom(" ".join(sentence.text.split()), _NOTHING, before.about or before.text if before else "")
        return
    clauses = _covering_clauses(sentence)
    meanings = [meaning_of(clause) for clause in clauses]
    outline = _outline(sentence)
    for place, clause in enumerate(clauses):
        points_back = any(word.lower in word_list("facts/pointers") for word in clause.words)
        about = (before.about or before.text) if before and points_back else ""
        neighbours = tuple(term for later in meanings[place + 1 :] if not later.denial for term in later.terms)
        yield Atom(clause.text, meanings[place], about, neighbours, outline, any(map(is_negation, clause.words)))


def _covering_clauses(sentence: Sentence) -> list[Clause]:
    clauses = independent_clauses(sentence)
    covered = {word for clause in clauses for word in clause.words}
    if all(word in covered or word.pos == "PUNCT" or word.lower == "and" for word in sentence.words):
        return clauses
    return [Clause(" ".join(sentence.text.split()), sentence.root, sentence.words)]


def _outline(sentence: Sentence) -> str:
    deniers = [word for word in sentence.words if is_negation(word)]
    restricts = any(above.dep in _RESTRICTING for word in deniers for above in word.ancestors())
    if len(deniers) > 1 or restricts or any(word.lower in _COMPATIBLE for word in sentence.words):
        return ""
    idle = word_list("facts/idle")
    return " ".join(word.lower for word in sentence.words if word.lower not in idle and word not in deniers)
