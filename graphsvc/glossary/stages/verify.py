"""Verify: a label of one word must name a field by itself. Longer labels pass."""

import re

from graphsvc.glossary.extraction.lexicon import is_adjective
from graphsvc.glossary.judges.fields import SINGLE_TOKEN, verify_tokens
from graphsvc.glossary.known import entries_named
from graphsvc.glossary.model import Finding, Term
from graphsvc.glossary.stages.frequency import expected_level
from graphsvc.glossary.stages.work import Work, gate_outcome
from graphsvc.glossary.store.outcomes import Outcome
from graphsvc.language.embeddings import whole_words
from graphsvc.language.normalise import fold, label_key
from graphsvc.language.sameness.initials import in_capitals
from graphsvc.system.resources import word_list

SETTINGS = ("allow",)
MIN_LETTER_SHARE = 0.6
_FORBIDDEN_PUNCTUATION = re.compile(r"[!?:;=_|<>{}\[\]\\]")


def run(work: Work) -> tuple[Outcome, list[Finding]]:
    """Rules come first, and the model sees only what they let through."""
    allowed, passing = set(map(label_key, work.settings.allow)), work.passing("verify")
    single = [term for term in passing if " " not in term.label]
    faults = {
        term.label: _fault(term) for term in single if not entries_named(term.label) and allowed.isdisjoint(term.keys)
    }
    findings = [term.finding("single token", False, fault) for term in single if (fault := faults.get(term.label))]
    if work.model and work.model.wanted(0, SINGLE_TOKEN):
        asked = [term for term in single if faults.get(term.label) == ""]
        verdicts = verify_tokens([(term.label, expected_level(term)) for term in asked], work.model)
        for term, verdict in zip(asked, verdicts, strict=True):
            if verdict:
                reason = "the model accepts it" if verdict.passed else "the model refuses it"
                better = f" Better: '{verdict.better_label}'." if verdict.better_label else ""
                findings.append(term.finding("single token", verdict.passed, reason, verdict.reason + better))
    return gate_outcome(passing, findings, {"single tokens": len(single)}), findings


def _fault(term: Term) -> str:
    word = fold(term.label)
    faults = {
        "forbidden punctuation": _FORBIDDEN_PUNCTUATION.search(word),
        "too few letters": word.isascii() and sum(map(str.isalpha, word)) < max(2, MIN_LETTER_SHARE * len(word)),
        "a venue": word in word_list("gates/venues"),
        "too general alone": not word_list("gates/general").isdisjoint((word, term.key)),
        "an acronym that nothing explains": in_capitals(term.label) and term.label.isupper(),
        "an everyday word alone": term.label.islower() and not whole_words().isdisjoint((word, term.key)),
        "an adjective alone": term.language == "en" and term.label.islower() and is_adjective(word),
    }
    return next((reason for reason, found in faults.items() if found), "")
