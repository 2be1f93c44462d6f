"""The end of a build: replay the decisions, publish the glossary in the graph, and write the release."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.baseline import Baseline, stored_released
from graphsvc.glossary.concept_nodes import released_after_build
from graphsvc.glossary.curation.decision import stored_decisions
from graphsvc.glossary.curation.doubts import open_doubts
from graphsvc.glossary.curation.replay import Curated, replay
from graphsvc.glossary.pipeline import Pipeline
from graphsvc.glossary.published import read_scheme
from graphsvc.glossary.publishing import publish
from graphsvc.glossary.references import keep_references
from graphsvc.glossary.settings import PublishSettings
from graphsvc.glossary.stages.dedupe import proposed_merges
from graphsvc.glossary.step import Step
from graphsvc.graph.records import Node
from graphsvc.graph.store import Graph
from graphsvc.publish.release import write_release
from graphsvc.publish.scheme import Doubt, Scheme, StageCount
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.files import file_sha256
from graphsvc.system.resources import PROMPTS


@dataclass(frozen=True)
class Built:
    counts: tuple[StageCount, ...]
    scheme: Scheme | None = None  # None when the run stopped before `assemble`, or was a dry run.
    doubts: tuple[Doubt, ...] = ()
    files: tuple[Path, ...] = ()
    nodes_changed: int = 0


def release(
    pipeline: Pipeline, steps: Sequence[Step], graph: Graph, given: PublishSettings, output: Path | None
) -> Built:
    workspace = pipeline.workspace
    # A title or base IRI holds until another is given: forgetting the option must not move every IRI.
    earlier = next(iter(graph.read("glossary/run")), {})
    publishing = given.model_dump() | earlier | given.model_dump(exclude_unset=True)
    decisions = stored_decisions(graph)
    # With no model, as `decide` has none and must come to the same glossary.
    curated = replay(pipeline.drafts.values(), decisions, Advisor(workspace))
    released = released_after_build(curated, stored_released(graph))
    baseline = Baseline(tuple(pipeline.drafts.values()), proposed_merges(pipeline.pooled), released)
    last = _counted(steps[-1], curated)
    record = [Node("Run", "run", publishing), baseline.node(), *last.nodes, last.node(pipeline.pages_digest)]
    changed = publish(workspace, graph, baseline, curated, decisions, record) + graph.sync("retired", [])
    keep_references(workspace, pipeline.settings.references)
    Snapshots(workspace).keep_only(page.sha256 for page in pipeline.pages)
    counts = tuple(step.count() for step in (*steps[:-1], last))
    scheme = read_scheme(graph)
    doubts = open_doubts(curated, baseline.proposals, decisions)
    files: Sequence[Path] = ()
    if output:
        manifest = _manifest_record(pipeline, publishing, sum(not decision.undone for decision in decisions))
        files = write_release(output, scheme, counts=counts, doubts=doubts, run=manifest, workspace=workspace)
    return Built(counts, scheme, tuple(doubts), tuple(files), changed)


def _counted(assembly: Step, curated: Curated) -> Step:
    """With the ancestors that were inferred, and what the decisions changed."""
    concepts = curated.concepts.values()
    counters = Counter(f"level {concept.level}" for concept in concepts)
    counters["inferred"] = sum(not concept.candidates for concept in concepts)
    return replace(assembly, kept=len(concepts), counters=counters)


def _manifest_record(pipeline: Pipeline, publishing: dict[str, Any], decisions: int) -> dict[str, object]:
    model = pipeline.model
    references = {reference.name: file_sha256(reference) for reference in pipeline.settings.references}
    return {
        "settings": pipeline.settings.model_dump() | publishing | {"references": references},
        "thresholds": asdict(pipeline.thresholds),
        "inputs": {
            "pages": len(pipeline.pages),
            "digest": pipeline.pages_digest,
            "sha256": sorted([page.institution, page.file, page.sha256] for page in pipeline.pages),
        },
        "decisions": decisions,
        "prompts": {path.stem: file_sha256(path) for path in sorted((PROMPTS / "glossary").glob("*.toml"))},
        "model": asdict(model.usage) if model else None,
        "set_aside": sorted(map(asdict, pipeline.set_aside), key=lambda page: tuple(page.values())),
        "complete": not pipeline.set_aside and not (model and model.unanswered),
    }
