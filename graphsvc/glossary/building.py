"""The main job: sources in, the glossary in the graph, a release in a folder."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError
from graphsvc.glossary.baseline import Baseline, stored_released
from graphsvc.glossary.concept_nodes import released_after_build
from graphsvc.glossary.curation.decision import stored_decisions
from graphsvc.glossary.curation.doubts import open_doubts
from graphsvc.glossary.curation.replay import replay
from graphsvc.glossary.ledger import Ledger, open_ledger, stage_node
from graphsvc.glossary.page_cache import Workers
from graphsvc.glossary.pipeline import Pipeline, Step
from graphsvc.glossary.published import read_scheme
from graphsvc.glossary.publishing import publish, sole_writer
from graphsvc.glossary.settings import GlossarySettings, PublishSettings
from graphsvc.glossary.stages import STAGES
from graphsvc.glossary.stages.dedupe import proposed_merges
from graphsvc.glossary.stages.ingest import stored_pages
from graphsvc.graph.records import Node
from graphsvc.llm import Model
from graphsvc.publish.release import write_release
from graphsvc.publish.scheme import Doubt, Scheme, StageCount
from graphsvc.sources.reading import read_sources
from graphsvc.sources.snapshots import Snapshots
from graphsvc.system.files import read_bytes
from graphsvc.system.ids import content_id
from graphsvc.system.progress import tracked
from graphsvc.system.resources import PROMPTS
from graphsvc.system.validation import unknown_name
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)
NOTES_SHOWN = 5


@dataclass(frozen=True)
class Built:
    counts: tuple[StageCount, ...]
    scheme: Scheme | None = None  # None when the run stopped before `assemble`, or was a dry run.
    doubts: tuple[Doubt, ...] = ()
    files: tuple[Path, ...] = ()
    nodes_changed: int = 0


def build(
    sources: str | Path | Iterable[str | Path] = (),
    output: str | Path | None = None,
    *,
    workspace: Workspace | Path | str | None = None,
    until: str = "assemble",
    add: bool = False,
    model: Model | None = None,
    offline: bool = False,
    max_pages: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> Built:
    """Runs the stages up to `until`, and writes a release into `output` if one is named.

    The sources are the whole input, unless `add` keeps the stored pages too. With no source, the stored pages are
    used. `settings` are keys of the `[glossary]` and `[publish]` tables.
    """
    if until not in STAGES:
        raise InputError(unknown_name("stage", until, STAGES))
    workspace = Workspace.at(workspace)
    given = {name: settings.pop(name) for name in PublishSettings.model_fields if name in settings}
    publishing = workspace.settings("publish", PublishSettings, **given)
    gates = workspace.settings("glossary", GlossarySettings, **settings)
    pipeline = Pipeline(workspace, gates, model, Workers(workers, scheduler), offline)
    sources = [sources] if isinstance(sources, str | Path) else list(sources)
    if not sources and not workspace.id_file.exists():
        raise InputError(f"{workspace.root}: has no pages yet. Name a source: a folder, a file or an address.")
    found = read_sources(sources, workspace, offline=offline, max_pages=max_pages) if sources else ()
    dry = bool(model and model.dry_run)
    stored = add or not sources
    with sole_writer(workspace), nullcontext() if dry and not stored else open_ledger(workspace) as ledger:
        earlier = stored_pages(ledger.graph()) if ledger and stored else []
        run = _Run(pipeline, None if dry else ledger)
        run.stage("ingest", partial(pipeline.ingest, tracked(found, "Storing pages"), earlier))
        for name in STAGES[1 : STAGES.index(until) + 1]:
            run.stage(name, getattr(pipeline, name))
        run.flush()
        if ledger is None or dry or until != "assemble":
            return Built(tuple(run.counts), nodes_changed=ledger.written() if ledger else 0)
        return _release(run, ledger, publishing, Path(output) if output else None)


class _Run:
    """Times, reports and records the stages."""

    def __init__(self, pipeline: Pipeline, ledger: Ledger | None) -> None:
        self.pipeline = pipeline
        self.counts: list[StageCount] = []
        self.pages_digest = ""
        self._ledger = ledger
        self._unrecorded: list[tuple[str, Step]] = []

    def stage(self, name: str, decide: Callable[[], Step]) -> None:
        started = time.perf_counter()
        self.last = step = decide()
        self.pages_digest = self.pages_digest or content_id([page.id for page in self.pipeline.pages])
        dropped, counters = dict(sorted(step.dropped.items())), dict(sorted(step.counters.items()))
        self.counts.append(StageCount(name, step.kept, dropped, counters, round(time.perf_counter() - started, 2)))
        log.info("%s", describe_count(self.counts[-1]))
        for note in step.notes[:NOTES_SHOWN]:
            log.info("  %s", note)
        if len(step.notes) > NOTES_SHOWN:
            log.info("  and %d more: see `graphsvc status`.", len(step.notes) - NOTES_SHOWN)
        if name != "assemble":
            self._unrecorded.append((name, step))
        # Pages in which no term is found must not displace the stored ones.
        if name != "ingest":
            self.flush()

    def flush(self) -> None:
        for name, step in self._unrecorded if self._ledger else ():
            self._ledger.record(name, step, self.pages_digest)  # type: ignore[union-attr]
        self._unrecorded.clear()


def describe_count(count: StageCount) -> str:
    dropped = ", ".join(f"{number:,} {reason}" for reason, number in count.dropped.items())
    return f"{count.stage:<13}{count.seconds:6.1f} s  kept {count.kept:,}" + (f"; dropped {dropped}" if dropped else "")


def _release(run: _Run, ledger: Ledger, given: PublishSettings, output: Path | None) -> Built:
    pipeline, workspace = run.pipeline, run.pipeline.workspace
    graph = ledger.graph()
    # A title or base IRI holds until another is given: forgetting the option must not move every IRI.
    earlier = next(iter(graph.read("glossary/run")), {})
    publishing = given.model_dump() | earlier | given.model_dump(exclude_unset=True)
    decisions = stored_decisions(graph)
    curated = replay(pipeline.drafts.values(), decisions, pipeline.advisor)
    released = released_after_build(curated, stored_released(graph))
    baseline = Baseline(tuple(pipeline.drafts.values()), proposed_merges(pipeline.pooled), released)
    concepts = curated.concepts.values()
    counters = Counter(f"level {concept.level}" for concept in concepts)
    counters["inferred"] = sum(not concept.candidates for concept in concepts)
    step = replace(run.last, kept=len(concepts), counters=dict(sorted(counters.items())))
    counts = (*run.counts[:-1], replace(run.counts[-1], kept=step.kept, counters=dict(step.counters)))
    record = [
        Node("Run", "run", publishing),
        baseline.node(),
        *step.nodes,
        stage_node("assemble", step, run.pages_digest),
    ]
    changed = ledger.written() + publish(workspace, graph, baseline, curated, decisions, record)
    changed += graph.sync("retired", [])
    Snapshots(workspace).keep_only(page.sha256 for page in pipeline.pages)
    scheme = read_scheme(graph)
    doubts = open_doubts(curated, baseline.proposals, decisions)
    files: Sequence[Path] = ()
    if output:
        manifest = _manifest_record(run, publishing, sum(not decision.undone for decision in decisions))
        files = write_release(output, scheme, counts=counts, doubts=doubts, run=manifest, workspace=workspace)
    return Built(counts, scheme, tuple(doubts), tuple(files), changed)


def _manifest_record(run: _Run, publishing: dict[str, Any], decisions: int) -> dict[str, object]:
    pipeline, model = run.pipeline, run.pipeline.model
    references = {reference.name: _sha256(reference) for reference in pipeline.settings.references}
    return {
        "settings": pipeline.settings.model_dump() | publishing | {"references": references},
        "thresholds": asdict(pipeline.thresholds),
        "inputs": {
            "pages": len(pipeline.pages),
            "digest": run.pages_digest,
            "sha256": sorted([page.institution, page.file, page.sha256] for page in pipeline.pages),
        },
        "decisions": decisions,
        "prompts": {path.stem: _sha256(path) for path in sorted((PROMPTS / "glossary").glob("*.toml"))},
        "model": asdict(model.usage) if model else None,
        "set_aside": sorted(map(asdict, pipeline.set_aside), key=lambda page: tuple(page.values())),
        "complete": not pipeline.set_aside and not (model and model.unanswered),
    }


def _sha256(path: Path) -> str:
    return sha256(read_bytes(path)).hexdigest()
