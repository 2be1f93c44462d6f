"""`graphsvc claims`: text to candidate claims, and the claims that await a curator."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import INPUT_FILE, INPUT_PATH, json_option, save_option, workspace_option
from graphsvc.cli.printing import print_json, print_json_lines, print_table

if TYPE_CHECKING:
    from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)


@click.group()
def claims() -> None:
    """Extract candidate claims from text, and list those saved.

    \b
    Example:
      graphsvc claims extract notes.txt --json
    """


@claims.command()
@click.argument("file", type=INPUT_FILE)
@click.option("--source", type=INPUT_PATH, help="An input bundle's text, or its folder. [default: the bundle's folder]")
@click.option("--pack", "packs", type=INPUT_FILE, multiple=True, help="A meaning pack. May be repeated.")
@click.option("--glossary", type=INPUT_FILE, help="SKOS or CSV whose concepts entities are matched with.")
@click.option("--language", metavar="TAG", help="The text's BCP 47 tag. [default: detected]")
@click.option("--offset-unit", type=click.Choice(["unicode_codepoint", "utf8_byte"]), help="[default: code points]")
@json_option
@save_option
@workspace_option()
@model_options
def extract(file: Path, as_json: bool, **options: Any) -> None:
    """Give the candidate claims of a text file or a PSA input bundle. --json prints the PSA output bundle.

    \b
    Example:
      graphsvc claims extract notes.txt --glossary out/glossary.ttl --json
    """
    from graphsvc.claims import extract_claims

    bundle = extract_claims(file, **options)
    if as_json:
        print_json(bundle)
    else:
        columns = ("id", "subject", "predicate", "object", "qualifiers", "polarity", "modality")
        print_table(columns, map(_row, bundle["candidates"]))
    for warning in bundle["warnings"]:
        log.warning("%s", warning["message"])
    log.info("%d candidates, for the %s lane.", len(bundle["candidates"]), bundle["routing"]["recommended_lane"])


def _row(candidate: dict[str, Any]) -> list[str]:
    slots = [slot["text"] if slot else "" for slot in candidate["proposed"].values()]
    qualifiers = "; ".join(qualifier["text"] for qualifier in candidate["qualifiers"])
    return [candidate["candidate_id"], *slots, qualifiers, candidate["polarity"], candidate["modality"]]


@claims.command("list")
@click.option("--lane", type=click.Choice(["proposed", "quarantine"]), help="Only this lane.")
@json_option
@workspace_option()
def list_saved(lane: str | None, as_json: bool, workspace: "Workspace") -> None:
    """List saved claims: pending, or admitted or rejected by `decide`.

    \b
    Example:
      graphsvc claims list --lane proposed
    """
    from graphsvc.claims.saved import list_claims

    saved = list_claims(lane=lane, workspace=workspace)
    if as_json:
        print_json_lines(saved)
    else:
        columns = ("id", "lane", "standing", "polarity", "modality", "text")
        print_table(columns, ([getattr(claim, column) for column in columns] for claim in saved))
