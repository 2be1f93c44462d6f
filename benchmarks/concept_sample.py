"""Print random concepts with their ancestors, for a judge to label: python -m benchmarks.concept_sample WORKSPACE"""

import random
from pathlib import Path

import click

import graphsvc
from benchmarks.scoring import held_out
from graphsvc.cli.printing import print_csv


@click.command(help=__doc__)
@click.argument("workspace", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--size", default=200, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(workspace: Path, size: int, seed: int) -> None:
    concepts = {concept.id: concept for concept in graphsvc.load_scheme(workspace).concepts}

    def ancestors(parent: str | None) -> list[str]:
        return [concepts[parent].label.text, *ancestors(concepts[parent].parent)] if parent else []

    # Inferred concepts come from the backbone, and would flatter the score.
    pool = [concept for concept in concepts.values() if held_out(concept.id) and not concept.inferred]
    sample = random.Random(seed).sample(pool, min(size, len(pool)))
    print_csv(
        ("label", "level", "ancestors"), ((c.label.text, c.level, " < ".join(ancestors(c.parent))) for c in sample)
    )


if __name__ == "__main__":
    main()
