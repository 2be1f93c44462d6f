"""`graphsvc merge`: facts and Roo modes, merged without loss."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphsvc.cli.merge_modes import modes
from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import INPUT_FILE, json_option, save_option, workspace_option
from graphsvc.cli.printing import print_json_lines, print_lines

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


merge.add_command(modes)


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
