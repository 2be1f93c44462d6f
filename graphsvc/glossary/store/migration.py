"""Format 1 to format 2, in one transaction.

Format 1 kept the glossary before any decision, and the released IRIs, as compressed JSON in one `Baseline` node. Its
concepts stay as they stand, and get their originals from that node.
"""

import logging
from base64 import b64decode
from dataclasses import replace
from typing import Any

import orjson
import zstandard

from graphsvc.glossary.hierarchy import Hierarchy
from graphsvc.glossary.model import Concept, Proposal, Released, Support, distinct_aliases
from graphsvc.glossary.store import record
from graphsvc.glossary.store.concepts import read_hierarchy, write_hierarchy
from graphsvc.graph.schema.base import Workspace as FormatMark
from graphsvc.graph.schema.glossary import Stage
from graphsvc.graph.store import FORMAT, Graph, with_tuples
from graphsvc.publish.scheme import Label, Match
from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)

Json = dict[str, Any]
_UNCHANGED = (
    *("reason", "confidence", "parent", "parent_confidence", "parent_reason", "merged_into", "split_from"),
    *("definition_sources", "cross_listed", "related"),
)
_STATUSES = {"review": "held", "dropped": "held", "latent": "unused"}


def migrate(workspace: Workspace, graph: Graph) -> None:
    """Call it as the sole writer."""
    if graph.read("store/format")[0]["format"] < FORMAT:
        log.info("Bringing the graph to format %d. Decisions and released IRIs stay as they are.", FORMAT)
        graph.atomically(lambda transaction: _migrate(workspace, transaction), lambda: workspace.lock("commit"))


def _migrate(workspace: Workspace, graph: Graph) -> None:
    graph.write("glossary/migrate_candidates")
    for stored in graph.read("glossary/baseline_1"):
        (drafts, proposals), released = (_unpacked(stored[part]) for part in ("drafts", "released"))
        built = Hierarchy(map(_concept, drafts))
        built.settle([concept.id for concept in built])
        current = _with_decisions(built, read_hierarchy(graph))
        write_hierarchy(graph, current)
        iris = {key: _released(key, old, built) for key, old in released.items()}
        record.write_released(graph, iris)
        record.write_proposals(graph, _proposals(drafts, proposals, current))
        decisions, _ = record.stored_decisions(graph)
        run = record.read_run(graph) | {"revision": record.revision_of("", decisions)}
        graph.put("assemble", [Stage.node(counts.pop("id"), **counts) for counts in graph.stored(Stage, "run")])
        record.write_run(graph, run)
        record.record_release(workspace, run, iris)
    graph.sync("workspace", [FormatMark.node("workspace", format=FORMAT)])


def _with_decisions(built: Hierarchy, stored: Hierarchy) -> Hierarchy:
    """The built concepts that anything needs, changed to what the graph published."""
    wanted = [concept for concept in built if concept.status != "unused" or concept.id in stored]
    ids = {one.id for concept in wanted for one in (concept, *built.ancestors(concept))}
    gone = [concept for concept in stored if concept.status == "deprecated" and concept.id not in ids]

    def linked(concept: Concept) -> Concept:
        others = {name: tuple(sorted(ids.intersection(getattr(concept, name)))) for name in ("cross_listed", "related")}
        return replace(concept, **others)  # type: ignore[arg-type]

    originals = [linked(concept) for concept in built if concept.id in ids]
    current = Hierarchy([*originals, *(replace(concept, merged_into=None) for concept in gone)])
    for concept in stored:
        if concept.status != "deprecated":
            origin = "pages" if concept.definition else ""
            current.put(replace(concept, definition_origin=origin, successors=()))  # type: ignore[arg-type]
    for concept in originals:
        if concept.published and (concept.id not in stored or stored[concept.id].status == "deprecated"):
            current.change(concept.id, status="unused")
    return current


def _concept(draft: Json) -> Concept:
    candidates = draft.get("candidates", ())
    names = [*draft.get("aliases", ()), *(label for candidate in candidates for label in candidate["labels"])]
    label, status = Label(**draft["label"]), draft.get("status", "published")
    return Concept(
        id=draft["id"],
        label=label.text,
        language=label.language,
        level=draft["level"],
        status=_STATUSES.get(status, status),  # type: ignore[arg-type]
        supports=tuple(
            sorted(
                Support(c["id"], c["key"], c["institution"], c["evidence_count"], "", c["parent"]) for c in candidates
            )
        ),
        aliases=distinct_aliases(label.text, [Label(**name) for name in names]),
        definition=draft.get("definition", ""),
        definition_origin="pages" if draft.get("definition") else "",
        matches=tuple(Match(**match) for match in draft.get("matches", ())),
        **with_tuples({name: draft[name] for name in _UNCHANGED if name in draft}),
    )


def _released(key: str, old: Json, built: Hierarchy) -> Released:
    label, concept = Label(**old["label"]), built.get(key)
    path, contexts = (built.path(concept), concept.contexts) if concept else ((), ())
    return Released(
        key, label.text, label.language, old["level"], path, contexts, standing=bool(concept and concept.published)
    )


def _proposals(drafts: list[Json], merges: list[Json], current: Hierarchy) -> list[Proposal]:
    doubtful = (draft for draft in drafts if draft.get("status") == "review")
    found = [Proposal("field", draft["id"], draft.get("confidence", 1.0), weight=1.0) for draft in doubtful]
    found += [Proposal("merge", pair["first"], pair["confidence"], pair["second"], 1.0) for pair in merges]
    for concept in current:
        if concept.published and concept.parent and concept.parent_confidence < 0.6:
            found.append(Proposal("parent", concept.id, concept.parent_confidence, concept.parent, 1.0))
    return [case for case in found if case.subject in current and (not case.other or case.other in current)]


def _unpacked(packed: str) -> Any:
    return orjson.loads(zstandard.decompress(b64decode(packed)))
