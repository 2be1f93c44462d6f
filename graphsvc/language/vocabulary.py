"""A hierarchy of labelled entries: a user's reference vocabulary, or the shipped backbone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from graphsvc.language.normalise import label_key, unqualified
from graphsvc.system.resources import ONTOLOGY


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    label: str
    level: int = 0
    parent_id: str | None = None
    alt_labels: tuple[str, ...] = ()
    translations: tuple[tuple[str, str], ...] = ()  # Pairs of language tag and label.
    definition: str = ""
    iri: str = ""
    other_parent_ids: tuple[str, ...] = ()  # Where it is cross-listed.
    homonyms: tuple[str, ...] = ()  # Words that name it only in its own discipline.

    @property
    def names(self) -> tuple[str, ...]:
        """Every label, in any language, the preferred one first."""
        return (self.label, *self.alt_labels, *self.homonyms, *(text for _, text in self.translations))


class Vocabulary:
    """Entries in the order of their ids. A parent id that names no entry counts as no parent."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = tuple(sorted(entries, key=lambda entry: entry.id))
        self._by_id = {entry.id: entry for entry in self.entries}
        if len(self._by_id) < len(self.entries):
            repeated = next(entry.id for entry in self.entries if self._by_id[entry.id] is not entry)
            raise ValueError(f"two entries have the id '{repeated}'")

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __getitem__(self, entry_id: str) -> Entry:
        return self._by_id[entry_id]

    def get(self, entry_id: str | None) -> Entry | None:
        return self._by_id.get(entry_id or "")

    def find(self, label: str) -> tuple[Entry, ...]:
        """The entries with this name or a trivial variant: more than one where it has several senses."""
        return self.with_key(label_key(label))

    def with_key(self, key: str) -> tuple[Entry, ...]:
        return tuple(self._by_key.get(key, ()))

    @property
    def keys(self) -> Iterable[str]:
        """Of all names."""
        return self._by_key.keys()

    def parents(self, entry: Entry) -> tuple[Entry, ...]:
        """The parent, then the cross-listings."""
        return tuple(filter(None, map(self.get, (entry.parent_id, *entry.other_parent_ids))))

    def ancestors(self, entry: Entry) -> tuple[Entry, ...]:
        """The parent, its parent and so on to the top, without cross-listings."""
        line = {entry.id: entry}
        while (parent := self.get(entry.parent_id)) and parent.id not in line:
            line[parent.id] = entry = parent
        return tuple(line.values())[1:]

    def children(self, entry: Entry) -> tuple[Entry, ...]:
        """Without those that are only cross-listed here."""
        return tuple(self._by_parent.get(entry.id, ()))

    @cached_property
    def _by_key(self) -> dict[str, list[Entry]]:
        index: dict[str, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            for key in {label_key(name) for name in entry.names} - {""}:
                index[key].append(entry)
        return index

    @cached_property
    def _by_parent(self) -> dict[str | None, list[Entry]]:
        index: dict[str | None, list[Entry]] = defaultdict(list)
        for entry in self.entries:
            index[entry.parent_id].append(entry)
        return index


@cache
def backbone() -> Vocabulary:
    """Common fields at all four levels. `ontology/backbone/README.md` gives the format."""
    files = (ONTOLOGY / "backbone").glob("*.txt")
    return Vocabulary(entry for file in files for entry in _outline(file.read_text(encoding="utf-8")))


def _outline(text: str) -> Iterator[Entry]:
    path: list[str] = []
    for line in text.splitlines():
        names, _, definition = line.lstrip().partition(" :: ")
        level = (len(line) - len(line.lstrip())) // 2
        name, *notes = names.split(" | ")
        tagged = [(tag, value) for tag, _, value in (note.partition(": ") for note in notes) if value]
        synonyms = [note for note in notes if ": " not in note]
        path[level:] = [name]
        yield Entry(
            id=name,
            label=unqualified(name),
            level=level,
            parent_id=path[level - 1] if level else None,
            alt_labels=tuple(synonym for synonym in synonyms if synonym == unqualified(synonym)),
            homonyms=tuple(unqualified(synonym) for synonym in synonyms if synonym != unqualified(synonym)),
            translations=tuple((tag, value) for tag, value in tagged if tag != "also"),
            definition=definition,
            other_parent_ids=tuple(value for tag, value in tagged if tag == "also"),
        )
