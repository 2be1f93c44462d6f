"""The main job: sources in, the glossary in the graph, a release in a folder."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from graphsvc.errors import InputError
from graphsvc.glossary.ledger import open_ledger
from graphsvc.glossary.page_cache import Workers
from graphsvc.glossary.pipeline import Pipeline
from graphsvc.glossary.publishing import sole_writer
from graphsvc.glossary.references import kept_references
from graphsvc.glossary.releasing import Built, release
from graphsvc.glossary.settings import GlossarySettings, PublishSettings
from graphsvc.glossary.stages import STAGES
from graphsvc.glossary.stages.ingest import Input, stored_input
from graphsvc.glossary.step import take_step
from graphsvc.llm import Model
from graphsvc.sources.reading import read_sources
from graphsvc.system.files import require_writable
from graphsvc.system.progress import tracked
from graphsvc.system.validation import unknown_name
from graphsvc.system.workspace import Workspace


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
    if "references" not in gates.model_fields_set:
        gates = gates.model_copy(update={"references": kept_references(workspace)})
    pipeline = Pipeline(workspace, gates, model, Workers(workers, scheduler), offline)
    sources = [sources] if isinstance(sources, str | Path) else list(sources)
    if not sources and not workspace.id_file.exists():
        raise InputError(f"{workspace.root}: has no pages yet. Name a source: a folder, a file or an address.")
    found = read_sources(sources, workspace, offline=offline, max_pages=max_pages) if sources else ()
    dry = bool(model and model.dry_run)
    if output and not dry:
        require_writable(Path(output))
    stored = add or not sources
    with sole_writer(workspace), nullcontext() if dry and not stored else open_ledger(workspace) as ledger:
        earlier = stored_input(ledger.graph()) if ledger and stored else Input()
        steps = [take_step("ingest", partial(pipeline.ingest, tracked(found, "Storing pages"), earlier))]
        for name in STAGES[1 : STAGES.index(until) + 1]:
            # Pages in which no term passes the gates must not displace the stored ones.
            if ledger and not dry and name in STAGES[STAGES.index("validate") + 1 :]:
                ledger.record(steps, pipeline.pages_digest)
            steps.append(take_step(name, getattr(pipeline, name)))
        built = Built(tuple(step.count() for step in steps))
        if ledger is None or dry:
            return built
        if until == "assemble":
            built = release(pipeline, steps, ledger.graph(), publishing, Path(output) if output else None)
        else:
            ledger.record(steps, pipeline.pages_digest)
        return replace(built, nodes_changed=built.nodes_changed + ledger.written())
