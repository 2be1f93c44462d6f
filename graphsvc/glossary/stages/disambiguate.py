"""Disambiguate: each use of a label with several senses gets one, such as "morphology (biology)"."""

from collections import Counter
from dataclasses import replace

from graphsvc.glossary.judges.senses import Sense, depends_on_context, senses_of
from graphsvc.glossary.model import Finding, Term
from graphsvc.glossary.stages.work import Work
from graphsvc.glossary.store.outcomes import Outcome
from graphsvc.glossary.store.terms import ambiguous_keys

SETTINGS = ()
UNCLEAR = "its sense is unclear"


def run(work: Work) -> tuple[Outcome, list[Finding]]:
    """Terms that are held back get their senses too, in case a curator accepts one."""
    ambiguous, held = ambiguous_keys(work.graph), work.held_back("disambiguate")
    terms = [
        term for term in work.terms if depends_on_context(term) or (term.keys & ambiguous and term.key not in held)
    ]
    findings: list[Finding] = []
    counters: Counter[str] = Counter()
    unclear = 0
    for term, own in zip(terms, senses_of(terms, work.meanings, work.model), strict=True):
        clear = [sense for sense in own if sense.label]
        unclear += not clear and term.key not in held
        counters["split into senses" if len(clear) > 1 else "one sense"] += bool(clear)
        if [sense.label for sense in own] != [term.label]:
            findings += [_finding(term, sense, len(clear)) for sense in own]
    return Outcome(len(work.terms) - len(held) - unclear, {UNCLEAR: unclear} if unclear else {}, +counters), findings


def _finding(term: Term, sense: Sense, senses: int) -> Finding:
    uses = replace(term, candidates=sense.candidates)
    above = uses.found_under
    where = f"found under {', '.join(above[:6])}" if above else "no page shows its discipline"
    if not sense.label:
        return uses.finding("senses", False, UNCLEAR, where)
    reason = "split into senses" if senses > 1 else "one sense"
    detail = f"'{sense.label}': {sense.gloss or where}"
    return uses.finding("senses", True, reason, detail, into=sense.label, confidence=sense.confidence)
