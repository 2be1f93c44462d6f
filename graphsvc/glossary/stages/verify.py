"""Verify: a label of one word must name a field by itself. Longer labels pass."""

import re
from collections.abc import Sequence

from graphsvc.glossary.draft import Draft
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.settings import GlossarySettings
from graphsvc.glossary.verification import SINGLE_TOKEN, verify_tokens
from graphsvc.language.normalise import fold, label_key
from graphsvc.language.vocabulary import backbone
from graphsvc.llm import Model
from graphsvc.system.resources import word_list

MIN_LETTER_SHARE = 0.6
_FORBIDDEN_PUNCTUATION = re.compile(r"[!?:;=_|<>{}\[\]\\]")


def verify(drafts: Sequence[Draft], settings: GlossarySettings, model: Model | None) -> list[Finding]:
    """A finding for each one-word label. Rules come first, and the model sees only what they let through."""
    allowed = set(map(label_key, settings.allow))
    findings = {draft.id: _by_rules(draft, allowed) for draft in drafts if " " not in draft.label.text}
    if model:
        unsure = [f.about for f in findings.values() if f.reason == "no rule against it"]
        asked = [draft for draft in unsure if model.wanted(draft.confidence, SINGLE_TOKEN)]
        for draft, verdict in zip(asked, verify_tokens([(d.label.text, d.level) for d in asked], model), strict=True):
            if verdict:
                reason = "the model accepts it" if verdict.passed else "the model refuses it"
                better = f" Better: '{verdict.better_label}'." if verdict.better_label else ""
                findings[draft.id] = Finding(draft, "single token", verdict.passed, reason, verdict.reason + better)
    return list(findings.values())


def _by_rules(draft: Draft, allowed: set[str]) -> Finding:
    word = fold(draft.label.text)
    if draft.names & allowed or backbone().find(word):
        return Finding(draft, "single token", True, "a known field")
    faults = {
        "forbidden punctuation": _FORBIDDEN_PUNCTUATION.search(word),
        "too few letters": word.isascii() and sum(map(str.isalpha, word)) < max(2, MIN_LETTER_SHARE * len(word)),
        "a venue": word in word_list("gates/venues"),
        "too general alone": not word_list("gates/general").isdisjoint((word, draft.key)),
    }
    fault = next((reason for reason, found in faults.items() if found), None)
    return Finding(draft, "single token", not fault, fault or "no rule against it")
