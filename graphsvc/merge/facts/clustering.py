"""Atoms of one topic to clusters: those that say the same are one, and each knows its support and its rivals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from graphsvc.merge.facts.atoms import Atom
from graphsvc.merge.facts.contradiction import can_differ, contradicts, denied_terms, is_loose
from graphsvc.merge.facts.implication import adds_only_colour, implies
from graphsvc.merge.facts.meaning import Meaning
from graphsvc.merge.facts.paraphrases import paraphrased_denials
from graphsvc.merge.facts.records import Snippet


@dataclass(eq=False, slots=True)
class Cluster:
    text: str
    meaning: Meaning
    about: str
    atoms: list[Atom]
    implied_by: "list[Cluster]" = field(default_factory=list)
    rivals: "list[Cluster]" = field(default_factory=list)
    support: set[Snippet] = field(default_factory=set)

    def oppose(self, other: "Cluster") -> None:
        self.rivals.append(other)
        other.rivals.append(self)


def cluster_atoms(atoms: Iterable[Atom]) -> list[Cluster]:
    """The result does not depend on the atoms' order."""
    alike: dict[object, list[Atom]] = defaultdict(list)
    for atom in sorted(atoms, key=lambda atom: (len(atom.text), atom.text, atom.about, atom.snippet.id)):
        alike[atom.meaning.signature if atom.meaning.terms else atom.text, atom.about].append(atom)
    clusters = [Cluster(same[0].text, same[0].meaning, same[0].about, same) for same in alike.values()]
    for general, specific in _comparable(clusters):
        sequels = {atom.neighbours for atom in specific.atoms} if general.meaning.denial else {()}
        if any(contradicts(specific.meaning, general.meaning, neighbours) for neighbours in sequels):
            general.oppose(specific)
        elif implies(specific.meaning, general.meaning):
            general.implied_by.append(specific)
    for denied, asserted in _plain_denials(clusters):
        denied.oppose(asserted)
    homes = {atom: cluster for cluster in clusters for atom in cluster.atoms}
    unopposed = [atom for atom, cluster in homes.items() if not cluster.rivals]
    for denial, assertion in paraphrased_denials(unopposed, list(homes)):
        homes[denial].oppose(homes[assertion])
    for cluster in clusters:
        cluster.support = {atom.snippet for each in (cluster, *cluster.implied_by) for atom in each.atoms}
    return _fused(clusters)


def _comparable(clusters: Sequence[Cluster]) -> Iterator[tuple[Cluster, Cluster]]:
    """Pairs whose second has the first's rarest term, or its second rarest where the two may conflict in that one."""
    holders: dict[tuple[str, str], list[Cluster]] = defaultdict(list)
    for cluster in clusters:
        terms = {*cluster.meaning.terms, *(term for atom in cluster.atoms for term in atom.neighbours)}
        for key in {key for term in terms for key in term.covers}:
            holders[cluster.about, key].append(cluster)
    for cluster in clusters:
        meaning = cluster.meaning
        sought = denied_terms(meaning) if meaning.denial else meaning.terms
        ranked = sorted(sought, key=lambda term: (is_loose(term), len(holders[cluster.about, term.key])))
        rarest = ranked[:2] if ranked and can_differ(ranked[0], meaning) else ranked[:1]
        for other in dict.fromkeys(other for term in rarest for other in holders[cluster.about, term.key]):
            if other is not cluster:
                yield cluster, other


def _plain_denials(clusters: Sequence[Cluster]) -> Iterator[tuple[Cluster, Cluster]]:
    """From sentences that are the same word for word but for one denial."""
    outlined: dict[tuple[str, str], list[tuple[Atom, Cluster]]] = defaultdict(list)
    for cluster in clusters:
        for atom in cluster.atoms:
            if atom.outline:
                outlined[atom.about, atom.outline].append((atom, cluster))
    for members in outlined.values():
        deniers = {atom.snippet for atom, _ in members if atom.denies}
        agreed = {cluster for atom, cluster in members if atom.snippet in deniers}
        denied = {cluster for atom, cluster in members if atom.denies}
        yield from product(denied, {cluster for _, cluster in members} - agreed)


def _fused(clusters: list[Cluster]) -> list[Cluster]:
    """A cluster joins its one fuller wording. A number, name, date or place that only some sources give stays apart."""
    kept = []
    for cluster in clusters:
        fullest = [each for each in cluster.implied_by if not each.implied_by]
        disputed = cluster.rivals or any(each.rivals for each in fullest)
        if len(fullest) == 1 and not disputed and adds_only_colour(fullest[0].meaning, cluster.meaning):
            fullest[0].atoms += cluster.atoms
            fullest[0].support |= cluster.support
        else:
            kept.append(cluster)
    return kept
