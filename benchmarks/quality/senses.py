"""Labels with two senses should split, and cross-listed concepts should stay whole."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.scoring import Score
from graphsvc.glossary.judges.meanings import Meanings
from graphsvc.glossary.judges.senses import senses_of
from graphsvc.glossary.model import Candidate, Term
from graphsvc.language.normalise import label_key
from graphsvc.sources.vocabularies.reading import read_vocabulary
from graphsvc.system.tables import read_table
from graphsvc.system.workspace import Workspace

_POLYHIERARCHIES = ("physh-skos-compat.ttl", "tadirah-ja.json")


def measure(data: Path) -> list[Score]:
    ambiguous: dict[str, dict[str, str]] = defaultdict(dict)
    for row in read_table(data / "ambiguous.csv", ["label", "sense", "parent"]):
        ambiguous[row["label"]][row["parent"]] = row["sense"]
    several = {label: senses for label, senses in ambiguous.items() if len(set(senses.values())) > 1}
    with TemporaryDirectory() as folder:
        meanings = Meanings(Workspace.at(folder))
        split = [_groups(label, senses, meanings) == _wanted(senses) for label, senses in several.items()]
        whole = [len(_groups(label, parents, meanings)) == 1 for label, parents in _cross_listed(data).items()]
    return [
        Score(f"split into their senses ({len(split)})", sum(split) / len(split)),
        Score(f"cross-listed stay whole ({len(whole)})", sum(whole) / len(whole)),
    ]


def _wanted(senses: Mapping[str, str]) -> set[frozenset[str]]:
    return {frozenset(parent for parent in senses if senses[parent] == sense) for sense in senses.values()}


def _groups(label: str, parents: Iterable[str], meanings: Meanings) -> set[frozenset[str]]:
    """The parents under which the label has one sense."""
    uses = (
        Candidate(parent, label_key(label), label, "en", "", 2, 1, parent=parent, stated=True) for parent in parents
    )
    (senses,) = senses_of([Term(label, "en", tuple(uses))], meanings)
    return {frozenset(use.parent for use in sense.candidates) for sense in senses}


def _cross_listed(data: Path) -> dict[str, set[str]]:
    """The concepts that editors gave several parents. A word is in lower case, as `build` would write it."""
    vocabularies = [read_vocabulary(data / "skos" / name) for name in _POLYHIERARCHIES]
    return {
        entry.label.lower() if entry.label.istitle() and " " not in entry.label else entry.label: {
            parent.label for parent in vocabulary.parents(entry)
        }
        for vocabulary in vocabularies
        for entry in vocabulary
        if entry.other_parent_ids
    }
