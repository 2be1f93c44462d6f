"""Frequency: the institutions and the evidence behind each term are counted. By default one of each is enough."""

from statistics import median_low

from graphsvc.glossary.model import Finding, Term
from graphsvc.glossary.stages.work import Work, gate_outcome
from graphsvc.glossary.store.outcomes import Outcome
from graphsvc.language.vocabulary import backbone

SETTINGS = ("min_institutions", "min_evidence")


def run(work: Work) -> tuple[Outcome, list[Finding]]:
    findings = []
    for term in work.terms:
        level = expected_level(term)
        institutions, evidence = len(term.institutions), term.evidence_count
        least_institutions, least_evidence = work.settings.min_institutions[level], work.settings.min_evidence[level]
        if institutions < least_institutions or evidence < least_evidence:
            reason = "too few institutions" if institutions < least_institutions else "too little evidence"
            detail = (
                f"level {level}; institutions {institutions} (needs {least_institutions}); "
                f"evidence {evidence} (needs {least_evidence})"
            )
            findings.append(term.finding("frequency", False, reason, detail))
    return gate_outcome(work.terms, findings, {"terms": len(work.terms)}), findings


def expected_level(term: Term) -> int:
    """Its depth in the backbone. Any other term is an area or a topic."""
    entry = backbone().get(term.label)
    return entry.level if entry else max(2, median_low(candidate.level for candidate in term.candidates))
