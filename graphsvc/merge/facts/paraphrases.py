"""Denials of a scene that another source tells in other words. Embeddings may tag a conflict, and never fuse."""

from collections.abc import Iterator, Sequence

from graphsvc.merge.facts.atoms import Atom
from graphsvc.merge.facts.contradiction import could_be_scene

SIMILAR = 0.85


def paraphrased_denials(denied: Sequence[Atom], atoms: Sequence[Atom]) -> Iterator[tuple[Atom, Atom]]:
    """Pairs of a denial and an assertion whose sentences are nearly the same but for the denial."""
    denials = [atom for atom in denied if atom.meaning.denial and atom.meaning.ongoing and atom.outline]
    denying = {atom.snippet for atom in atoms if atom.denies}
    scenes = [atom for atom in atoms if atom.meaning.particular and atom.outline and atom.snippet not in denying]
    if not denials or not scenes:
        return
    from graphsvc.language.embeddings import embed

    vectors = embed([atom.outline for atom in (*denials, *scenes)])
    for denial, vector in zip(denials, vectors, strict=False):
        for place in (vectors[len(denials) :] @ vector >= SIMILAR).nonzero()[0]:
            if denial.about == scenes[place].about and could_be_scene(scenes[place].meaning, denial.meaning):
                yield denial, scenes[place]
