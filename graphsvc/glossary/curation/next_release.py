"""A release of the glossary as it stands, and what it would change."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from graphsvc.errors import InputError
from graphsvc.glossary.curation.curator import Curator
from graphsvc.glossary.draft import LAST_RELEASE, Draft
from graphsvc.glossary.model import Released
from graphsvc.glossary.settings import GlossarySettings, PublishSettings
from graphsvc.glossary.stages import STAGES
from graphsvc.glossary.stages.page_cache import PageCache
from graphsvc.glossary.stages.work import Work
from graphsvc.glossary.store import record
from graphsvc.glossary.store.outcomes import is_complete, read_outcomes
from graphsvc.glossary.store.vocabularies import with_kept_vocabularies
from graphsvc.graph.store import Record
from graphsvc.graph.tags import link_to_concepts
from graphsvc.publish.changes import KINDS, Change, diff_releases
from graphsvc.publish.release import require_known_iris, require_own_folder
from graphsvc.publish.scheme import Concept, Label, Scheme
from graphsvc.system.files import read_bytes, require_writable
from graphsvc.system.validation import validated
from graphsvc.system.workspace import Workspace

_OF_THE_TREE = KINDS[: KINDS.index("renamed") + 1]


@dataclass(frozen=True)
class Unreleased:
    changes: list[Change]
    base_iri: str = ""  # Of the last release.
    detailed: bool = True  # Else the workspace has no copy of that release, and knows only its labels and places.


def unreleased(workspace: Workspace, scheme: Scheme, run: Record, released: Mapping[str, Released]) -> Unreleased:
    if (workspace.root / LAST_RELEASE).exists():
        with suppress(ValidationError):
            last = TypeAdapter(Scheme).validate_json(read_bytes(workspace.root / LAST_RELEASE))
            if last.version == run.get("version"):
                return Unreleased(diff_releases(last, scheme), last.base_iri)
    standing = [old for old in released.values() if old.standing]
    ids = {old.label: old.id for old in standing}
    concepts = (
        Concept(old.id, Label(old.label, old.language), old.level, ids.get(old.path[-1]) if old.path else None)
        for old in standing
    )
    changes = diff_releases(replace(scheme, concepts=tuple(concepts), deprecated=()), scheme)
    told = [change for change in changes if change.change in _OF_THE_TREE]
    return Unreleased(told, scheme.base_iri if standing else "", detailed=not standing)


def release(curator: Curator, folder: Path, **publishing: object) -> tuple[Scheme, list[Path]]:
    """The end of a build alone. Run again without their model or options, its stages could give other concepts."""
    workspace, graph = curator.workspace, curator.graph
    stored = {name: curator.run[name] for name in PublishSettings.model_fields if name in curator.run}
    given = validated(PublishSettings, stored | publishing, "The release")
    require_writable(folder)
    require_own_folder(folder, workspace)
    outcomes = read_outcomes(graph, STAGES)
    if not is_complete(outcomes, STAGES):
        raise InputError("The last build is unfinished, or is an older version's. Run `graphsvc build` once.")
    settings = with_kept_vocabularies(workspace, GlossarySettings(**curator.run["settings"]))
    draft = Draft(
        Work(workspace, graph, settings, PageCache(workspace)),
        curator.hierarchy,
        record.read_proposals(graph),
        curator.decisions,
        curator.problems,
        curator.run | given.model_dump(),
        record.recorded_releases(workspace, graph)[1],
    )
    require_known_iris(folder, draft.iris())
    last = outcomes["assemble"]
    outcomes["assemble"] = replace(draft.outcome(), inputs=last.inputs, after=last.after)
    scheme = draft.commit(outcomes["assemble"], releasing=True)
    counts = [outcome.count(stage) for stage, outcome in outcomes.items()]
    files = draft.write(folder, scheme, counts, draft.doubts(), outcomes["ingest"].inputs)
    link_to_concepts(graph, workspace)
    curator.run = record.read_run(graph)
    return scheme, files
