"""`graphsvc link`: typed links between distant passages."""

import logging
from pathlib import Path
from typing import Any

import click

from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import INPUT_PATH, OUTPUT_FILE, json_option, save_option, workspace_option
from graphsvc.cli.printing import print_json_lines, print_table

log = logging.getLogger(__name__)


@click.command()
@click.argument("sources", nargs=-1, required=True, type=INPUT_PATH)
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write the passages and their links as a LearningChunkGraph.")
@click.option("--per-passage", type=click.IntRange(1, 50), default=5, show_default=True, help="Most links from one.")
@click.option(
    "--gap", type=click.IntRange(1), metavar="N", help="Link at least N passages back. [default: to earlier chapters]"
)
@click.option(
    "--min-weight",
    type=click.FloatRange(0, 1),
    help="Leave out lighter links. [default: 0.4 for the table, which shows clear links; else 0.3]",
)
@json_option
@save_option
@workspace_option()
@model_options
def link(sources: tuple[Path, ...], as_json: bool, min_weight: float | None, **options: Any) -> None:
    """Link each passage to the distant, earlier passages that it builds on.

    SOURCES, in reading order, are Markdown files or folders, or JSON Lines of id, position and text (with optional
    title and chapter), or one LearningChunkGraph.

    \b
    Example:
      graphsvc link book/ -o graph.json
    """
    from graphsvc.links import link_sources
    from graphsvc.links.records import CLEAR

    links = link_sources(sources, min_weight=min_weight or 0, **options)
    clear = [link for link in links if link.weight >= CLEAR]
    if as_json:
        print_json_lines(links)
    elif shown := clear if min_weight is None else links:
        rows = ((each.source, each.type, each.target, f"{each.weight:.2f}", each.reason) for each in shown)
        print_table(("source", "type", "target", "weight", "reason"), rows)
    is_cut = not as_json and min_weight is None and len(clear) < len(links)
    hint = " To list those too, add --min-weight 0.3." * is_cut
    log.info("Clear links: %d. Lighter candidates: %d.%s", len(clear), len(links) - len(clear), hint)
