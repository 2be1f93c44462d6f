"""The merge from end to end."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from graphsvc.errors import GraphsvcError, InputError
from graphsvc.merge.facts.atoms import Atom, atomise
from graphsvc.merge.facts.calibration import calibration
from graphsvc.merge.facts.clustering import Cluster, cluster_atoms
from graphsvc.merge.facts.reading import read_snippets
from graphsvc.merge.facts.records import Fact, Snippet, Wording
from graphsvc.system.ids import content_id
from graphsvc.system.workspace import Workspace

if TYPE_CHECKING:
    from graphsvc.llm import Model

TEMPLATES = ("pipeline", "triples", "atoms", "map", "table")


def merge_facts(
    path: Path | str,
    *,
    model: "Model | None" = None,
    template: str = "pipeline",
    save: bool = False,
    workspace: Workspace | Path | str | None = None,
) -> list[Fact]:
    """The facts in a JSON Lines file of snippets. `save` replaces those last saved from the same file."""
    facts = merge_snippets(read_snippets(Path(path)), model=model, template=template)
    if save:
        from graphsvc.merge.facts.saving import save_facts

        save_facts(facts, Path(path), Workspace.at(workspace))
    return facts


def merge_snippets(
    snippets: Sequence[Snippet], *, model: "Model | None" = None, template: str = "pipeline"
) -> list[Fact]:
    """Facts by topic, then by first source. Each topic merges on its own."""
    if template not in TEMPLATES:
        raise InputError(f"There is no template '{template}'. Choose from {', '.join(TEMPLATES)}.")
    atoms: dict[str, list[Atom]] = defaultdict(list)
    for atom in atomise(snippets):
        atoms[atom.snippet.topic].append(atom)
    topics = {topic: cluster_atoms(atoms[topic]) for topic in sorted(atoms)}
    if model:
        from graphsvc.merge.facts.rewriting import rewritten

        topics = rewritten(topics, model, template)
    facts: list[Fact] = []
    for topic, clusters in topics.items():
        _check_covered(atoms[topic], clusters)
        facts += sorted(_facts(topic, clusters), key=lambda fact: (fact.sources, fact.text, fact.id))
    return facts


def _check_covered(atoms: list[Atom], clusters: list[Cluster]) -> None:
    kept = {atom for cluster in clusters for atom in cluster.atoms if atom.snippet in cluster.support}
    if lost := [atom.snippet.id for atom in atoms if atom not in kept]:
        raise GraphsvcError(f"The merge lost a part of snippet '{lost[0]}', so it gives nothing. Please report this.")


def _facts(topic: str, clusters: list[Cluster]) -> Iterator[Fact]:
    ids = {cluster: content_id(topic, cluster.about, cluster.text) for cluster in clusters}
    for cluster in clusters:
        wordings = defaultdict(set)
        for atom in cluster.atoms:
            wordings[atom.text].add(atom.snippet.id)
        yield Fact(
            id=ids[cluster],
            text=cluster.text,
            sources=tuple(sorted({snippet.id for snippet in cluster.support})),
            conflicts_with=tuple(sorted({ids[rival] for rival in cluster.rivals})),
            topic=topic,
            wordings=tuple(Wording(text, tuple(sorted(sources))) for text, sources in sorted(wordings.items())),
            urls=tuple(sorted({snippet.url for snippet in cluster.support} - {""})),
            calibration=calibration(cluster.support),
        )
