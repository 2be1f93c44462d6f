"""Dedupe: each pooled variant becomes a merged concept that keeps its own evidence, and can be split off again."""

from dataclasses import replace

from graphsvc.glossary.draft import Drafts, Proposal
from graphsvc.glossary.finding import Finding
from graphsvc.glossary.stages.frequency import Pooled


def record_merges(drafts: Drafts, pooled: Pooled) -> list[Finding]:
    """Puts the merged variants into `drafts`."""
    findings = []
    for merge in pooled.pools.merges:
        loser, winner = pooled.variants[merge.label], pooled.variants[merge.into]
        drafts[loser.id] = replace(loser, status="merged", reason=merge.rule, merged_into=winner.id)
        detail = f"'{merge.label}' is merged into '{merge.into}', with confidence {merge.confidence:.2f}"
        findings.append(Finding(loser, "merge", True, merge.rule, detail))
    return findings


def proposed_merges(pooled: Pooled) -> tuple[Proposal, ...]:
    variants = pooled.variants
    return tuple(Proposal(variants[d.label].id, variants[d.other].id, d.confidence) for d in pooled.pools.doubts)
