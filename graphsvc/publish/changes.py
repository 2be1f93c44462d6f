"""What changed between two releases."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from graphsvc.publish.exported import Exported, read_export
from graphsvc.publish.relations import grouped, reachable
from graphsvc.publish.scheme import Scheme

KINDS = ("added", "deprecated", "merged", "split", "moved", "renamed")


@dataclass(frozen=True, slots=True)
class Change:
    change: str  # One of KINDS.
    id: str
    label: str
    before: str = ""  # The earlier parent or label.
    after: str = ""  # The later parent or label, or the successors.


def diff_releases(old: Scheme | Path | str, new: Scheme | Path | str) -> list[Change]:
    """Each may be a scheme, a release folder or an export. Concepts are compared by id, whatever the base IRI."""
    earlier, later = read_export(old), read_export(new)
    changes = [*_arrivals_and_departures(earlier, later), *_alterations(earlier, later)]
    return sorted(changes, key=lambda change: (KINDS.index(change.change), change.label.casefold(), change.id))


def _arrivals_and_departures(old: Exported, new: Exported) -> Iterator[Change]:
    replaced_by = grouped(new.links("dcterms:isReplacedBy"))
    successors = {gone: sorted(reachable(gone, replaced_by) & new.concepts) for gone in old.concepts - new.concepts}
    predecessors = Counter(successor for found in successors.values() for successor in found)
    added = new.concepts - old.concepts
    for gone, found in successors.items():
        label = old.named(gone)
        if len(found) == 1 and found[0] in added and predecessors[found[0]] == 1 and new.named(*found) != label:
            added.remove(found[0])  # One concept under a new id and a new name.
            yield Change("renamed", found[0], new.named(*found), label, new.named(*found))
        else:
            kind = {0: "deprecated", 1: "merged"}.get(len(found), "split")
            yield Change(kind, gone, label, after=new.named(*found))
    parents = grouped(new.parents)
    for concept in added:
        yield Change("added", concept, new.named(concept), after=new.named(*parents.get(concept, ())))


def _alterations(old: Exported, new: Exported) -> Iterator[Change]:
    old_parents, new_parents = grouped(old.parents), grouped(new.parents)
    for concept in old.concepts & new.concepts:
        label = new.named(concept)
        before, after = old_parents.get(concept, []), new_parents.get(concept, [])
        if before != after:
            yield Change("moved", concept, label, old.named(*before) or "(top)", new.named(*after) or "(top)")
        if old.named(concept) != label:
            yield Change("renamed", concept, label, old.named(concept), label)
