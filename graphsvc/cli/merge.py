"""`graphsvc merge`: facts and Roo modes, merged without loss."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import (
    INPUT_FILE,
    INPUT_FOLDER,
    INPUT_PATH,
    OUTPUT_FOLDER,
    json_option,
    save_option,
    workspace_option,
)
from graphsvc.cli.printing import print_json_lines, print_lines, print_table

if TYPE_CHECKING:
    from graphsvc.llm import Model
    from graphsvc.merge.facts import Fact
    from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)


@click.group()
def merge() -> None:
    """Merge snippets or Roo modes without loss.

    \b
    Example:
      graphsvc merge facts snippets.jsonl
    """


@merge.command()
@click.argument("file", type=INPUT_FILE)
@click.option("--template", default="pipeline", help="The model's prompt: pipeline, triples, atoms, map or table.")
@json_option
@save_option
@workspace_option()
@model_options
def facts(file: Path, template: str, as_json: bool, save: bool, workspace: "Workspace", model: "Model | None") -> None:
    """Merge snippets into facts that keep their sources, and tag conflicts.

    FILE is JSON Lines of id and text, with optional topic, url, book and field. Each topic merges on its own.

    \b
    Example:
      graphsvc merge facts snippets.jsonl --json
    """
    from graphsvc.merge.facts import merge_facts, provenance_coverage

    merged = merge_facts(file, model=model, template=template, save=save, workspace=workspace)
    if as_json:
        print_json_lines(merged)
    else:
        print_lines(_bullets(merged))
    disputed = sum(bool(fact.conflicts_with) for fact in merged)
    log.info("%d facts, %d in conflict; provenance coverage %.2f.", len(merged), disputed, provenance_coverage(merged))


@merge.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=INPUT_PATH)
@click.option("--target", type=click.IntRange(1), required=True, metavar="N", help="The fewest modes to end with.")
@click.option("--output", "-o", type=OUTPUT_FOLDER, required=True, help="Folder for modes.yaml and batch_merge.jsonl.")
@click.option("--esco", type=INPUT_FOLDER, help="ESCO's English CSV download, to tag occupations and skills.")
@click.option("--role-map", type=INPUT_FILE, help="YAML or JSON that gives modes their roles, by slug.")
@click.option("--widen-permissions", is_flag=True, help="Also join modes whose tool permissions differ.")
@click.option("--strict", is_flag=True, help="Write nothing if a file or mode is invalid.")
@json_option
@save_option
@workspace_option()
@model_options
def modes(sources: tuple[Path, ...], target: int, output: Path, as_json: bool, **options: Any) -> None:
    """Merge Roo Code modes into fewer, by role, and keep every instruction.

    SOURCE is a YAML or JSON file of modes, or a folder of them. Unrelated roles stay apart, as do other permissions.
    With --esco: This service uses the ESCO classification of the European Commission.

    \b
    Example:
      graphsvc merge modes .roomodes more-modes/ --target 5 -o merged
    """
    from graphsvc.merge.modes import merge_modes

    merged = merge_modes(sources, target, output, **options)
    rows = [(each.mode.slug, each.cost, [member.label for member in each.members]) for each in merged.modes]
    if as_json:
        print_json_lines({"slug": slug, "cost": cost, "members": members} for slug, cost, members in rows)
    else:
        print_table(("mode", "cost", "from"), [(slug, f"{cost:.2f}", ", ".join(own)) for slug, cost, own in rows])
    count = sum(len(members) for _, _, members in rows)
    log.info("%d modes became %d; %d invalid. %s", count, len(rows), len(merged.invalid), merged.attribution)


def _bullets(merged: "list[Fact]") -> Iterator[str]:
    numbers = {fact.id: number for number, fact in enumerate(merged, 1)}
    topic = ""
    for fact in merged:
        if fact.topic != topic:
            topic = fact.topic
            yield f"# {topic}"
        rivals = ", ".join(map(str, sorted(numbers[other] for other in fact.conflicts_with)))
        conflict = f" (conflict with {rivals})" if rivals else ""
        yield f"{numbers[fact.id]}. {fact.text} [{', '.join(fact.sources)}]{conflict}"
