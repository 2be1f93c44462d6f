"""Validate: rules, the pages and a model each give a finding, and a weighted vote decides."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from graphsvc.glossary.draft import Draft
from graphsvc.glossary.extraction.lexicon import is_adjective
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.settings import GlossarySettings
from graphsvc.glossary.verification import ENTAILMENT, entails
from graphsvc.language.normalise import label_key
from graphsvc.language.senses import listed_senses
from graphsvc.language.vocabulary import backbone
from graphsvc.llm import Model
from graphsvc.system.resources import word_lines

if TYPE_CHECKING:
    from graphsvc.sources.authorities import Lookup

MAX_WORDS = 12
MIN_PRESENCE = 0.5
LONE_MARGIN = 0.5  # Takes a confidence of 0.6 to 0.72, and leaves 0 and 1 as they are.
FORBIDDEN = "forbidden by the settings"
DOUBTFUL = "doubtful"


def validate(
    drafts: Sequence[Draft], settings: GlossarySettings, lookups: "Mapping[str, Lookup]", model: Model | None
) -> list[list[Finding]]:
    """For each draft its findings, the vote last."""
    forbidden, allowed = (set(map(label_key, labels)) for labels in (settings.forbid, settings.allow))
    with_children = {label_key(c.parent) for draft in drafts if draft.level for c in draft.candidates}
    sure = {name for draft in drafts if draft.confidence >= settings.min_confidence for name in draft.names}
    entailments = _model_findings(drafts, model) if model else {}
    ballots = []
    for draft in drafts:
        needed = 0 if draft.names & allowed else _confidence_needed(draft, settings.min_confidence, sure)
        rule = _rule_finding(draft, forbidden, needed)
        if rule.passed and not draft.names & allowed and (warning := _warning(draft, with_children)):
            rule = Finding(draft, "rule", False, DOUBTFUL, warning)
        web = _web_finding(draft, lookups.get(draft.label.text))
        findings = [rule, web, *filter(None, [entailments.get(draft.id)])]
        ballots.append([*findings, vote(findings, settings)])
    return ballots


def vote(findings: Sequence[Finding], settings: GlossarySettings) -> Finding:
    """A hard rule decides alone. A tie passes only on strong evidence, and an unknown has no weight."""
    rule = findings[0]
    if not rule.passed and rule.reason != DOUBTFUL:
        return Finding(rule.about, "vote", False, rule.reason, "a hard rule failed")
    weights = {"rule": settings.rule_weight, "web": settings.web_weight, "model": settings.model_weight}
    ayes = sum(weights[finding.gate] for finding in findings if finding.passed)
    noes = sum(weights[finding.gate] for finding in findings if finding.passed is False)
    strength = max((finding.strength for finding in findings[1:] if finding.passed), default=0)
    passed = strength >= settings.tie_break_strength if math.isclose(ayes, noes) else ayes > noes
    return Finding(rule.about, "vote", passed, "valid" if passed else DOUBTFUL, f"{ayes:g} for, {noes:g} against")


def _rule_finding(draft: Draft, forbidden: set[str], min_confidence: float) -> Finding:
    label = draft.label.text
    if draft.names & forbidden:
        return Finding(draft, "rule", False, FORBIDDEN)
    if len(label.split()) > MAX_WORDS:
        return Finding(draft, "rule", False, "too long", f"more than {MAX_WORDS} words")
    if "://" in label or "@" in label:
        return Finding(draft, "rule", False, "an address")
    sure = draft.confidence >= min_confidence
    detail = f"confidence {draft.confidence:.2f} (needs {min_confidence:.2f})"
    return Finding(draft, "rule", sure, "reads as a field" if sure else DOUBTFUL, detail)


def _warning(draft: Draft, with_children: set[str]) -> str | None:
    label = draft.label.text
    known = backbone().find(label)
    # The top of the tree is what readers see first, and a passing mention of another's college does not belong.
    stray = draft.level == 0 and with_children.isdisjoint(draft.names) and draft.evidence_count < 3
    if stray and not any(entry.level == 0 for entry in known):
        return "an unusual college, with no department on any page"
    if known:
        return None
    if draft.label.language == "en" and label.islower() and is_adjective(label):
        return "an adjective alone"
    if re.search("|".join(word_lines("gates/not-in-labels")), label):
        return "reads as a body, a project or a slogan"
    if " with " in label and all(map(backbone().find, label.split(" with "))):
        return "reads as a degree in two subjects"
    return None


def _confidence_needed(draft: Draft, least: float, sure: set[str]) -> float:
    # An everyday word such as "stress" reads as no field, unless it is a known term and stands under a sure one.
    if draft.key in listed_senses() and any(label_key(candidate.parent) in sure for candidate in draft.candidates):
        return least / 2
    # Most mistakes are phrases that one block has and no list knows.
    lone = draft.evidence_count == 1 and not backbone().find(draft.label.text)
    return least + LONE_MARGIN * least * (1 - least) if lone else least


def _web_finding(draft: Draft, lookup: "Lookup | None") -> Finding:
    presence = max(candidate.presence for candidate in draft.candidates)
    detail = f"presence {presence:.2f} (needs {MIN_PRESENCE:.2f})"
    if lookup and lookup.outcome == "found":
        return Finding(draft, "web", True, "named by an authority", lookup.snippets[0].url, lookup.snippets[0].score)
    if presence >= MIN_PRESENCE:
        return Finding(draft, "web", True, "stands in its pages", detail, presence)
    if lookup and lookup.outcome == "unknown":
        return Finding(draft, "web", None, "no authority could be read", detail)
    return Finding(draft, "web", False, "not in its pages as worded", detail)


def _model_findings(drafts: Sequence[Draft], model: Model) -> dict[str, Finding]:
    asked = [draft for draft in drafts if model.wanted(draft.confidence, ENTAILMENT)]
    claims = [(d.label.text, d.level, d.institutions[0], [quote.text for quote in d.quotes(3)]) for d in asked]
    return {
        draft.id: Finding(draft, "model", verdict.passed, "entailment", verdict.reason, verdict.confidence)
        for draft, verdict in zip(asked, entails(claims, model), strict=True)
        if verdict
    }
