"""`review`, `decide`, `undo` and `decisions`."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, workspace_option
from graphsvc.cli.printing import print_json_lines, print_lines, print_table
from graphsvc.errors import InputError

if TYPE_CHECKING:
    from graphsvc.glossary.curation.decision import Action, Decision
    from graphsvc.publish.scheme import Doubt
    from graphsvc.system.workspace import Workspace

log = logging.getLogger(__name__)
_who_option = click.option("--who", envvar="GRAPHSVC_CURATOR", help="Who decides. [default: your login name]")


def _decision_options(command: Callable[..., Any]) -> Callable[..., Any]:
    why_option = click.option("--why", "--reason", "why", default="", help="The reason, kept with the decision.")
    return why_option(_who_option(workspace_option()(json_option(command))))


@click.group()
def decide() -> None:
    """Correct the glossary. Every later build replays the decision.

    Name a concept by its label or id.

    \b
    Example:
      graphsvc decide move "game theory" economics --why "taught there"
    """


@decide.command()
@click.argument("name", metavar="CONCEPT")
@click.argument("other", metavar="INTO")
@_decision_options
def merge(**given: Any) -> None:
    """Merge a concept into another, which keeps its label and IRI.

    \b
    Example:
      graphsvc decide merge "computing science" "computer science"
    """
    _decide("merge", **given)


@decide.command()
@click.argument("name", metavar="CONCEPT")
@click.argument("other", metavar="[FROM]", default="")
@_decision_options
def split(**given: Any) -> None:
    """Take back a merge, or give a cross-listed concept a sense for each parent.

    FROM is a merged label, one of the concept's parents, or a concept to keep it apart from.

    \b
    Example:
      graphsvc decide split morphology linguistics
    """
    _decide("split", **given)


@decide.command()
@click.argument("name", metavar="CONCEPT")
@click.argument("other", metavar="PARENT", default="")
@click.option("--relevel", is_flag=True, help="Let it and its descendants change level to fit the parent.")
@click.option("--top", is_flag=True, help="Make it a college field, in place of PARENT.")
@_decision_options
def move(other: str, top: bool, relevel: bool, **given: Any) -> None:
    """Give a concept another parent.

    \b
    Example:
      graphsvc decide move "game theory" economics
    """
    if top == bool(other):
        raise click.UsageError("Give either PARENT or --top.")
    _decide("move", other=other, relevel=relevel or top, **given)


@decide.command()
@click.argument("name", metavar="CONCEPT")
@click.argument("other", metavar="LABEL")
@_decision_options
def rename(**given: Any) -> None:
    """Change a preferred label. The IRI stays, and the old label becomes an alternative one.

    \b
    Example:
      graphsvc decide rename "comp bio" "computational biology"
    """
    _decide("rename", **given)


@decide.command()
@click.argument("name", metavar="CONCEPT")
@_decision_options
def accept(**given: Any) -> None:
    """Publish a term that a gate held back, confirm a concept where it stands, or admit a claim.

    \b
    Example:
      graphsvc decide accept "soft robotics"
    """
    _decide("accept", **given)


@decide.command()
@click.argument("name", metavar="CONCEPT")
@_decision_options
def reject(**given: Any) -> None:
    """Take a concept or a claim out. A concept's children are placed anew.

    \b
    Example:
      graphsvc decide reject "student success" --why "an office"
    """
    _decide("reject", **given)


@click.command()
@click.argument("name", required=False, metavar="[DECISION|CONCEPT]")
@_decision_options
def undo(as_json: bool, **given: Any) -> None:
    """Take back the last decision, a named one, or an automatic merge.

    \b
    Example:
      graphsvc undo
      graphsvc undo EECS
    """
    from graphsvc.glossary.curation import curator

    _print_decisions([curator.undo(**given)], as_json)


@click.command()
@click.option("--export", "-o", "sheet_out", type=OUTPUT_FILE, help="Write the queue as CSV, to fill in.")
@click.option("--import", "sheet_in", type=INPUT_FILE, help="Apply the answers of a filled-in sheet.")
@click.option("--list", "listing", is_flag=True, help="Print the queue, and ask nothing.")
@click.option("--limit", type=click.IntRange(1), help="Only the first N cases.", metavar="N")
@_who_option
@workspace_option()
@json_option
def review(
    sheet_out: Path | None,
    sheet_in: Path | None,
    listing: bool,
    limit: int | None,
    who: str | None,
    workspace: "Workspace",
    as_json: bool,
) -> None:
    """Walk the doubtful cases, most consequential first.

    Answer yes, no, reject, or the label of the right parent.

    \b
    Example:
      graphsvc review --export queue.csv
      graphsvc review --import queue.csv
    """
    from graphsvc.glossary.curation.review import apply_sheet, format_sheet, review_queue
    from graphsvc.system.files import write_file

    if sheet_in:
        return _print_decisions(apply_sheet(sheet_in, who=who, workspace=workspace), as_json)
    queue = review_queue(workspace)
    doubts = queue[:limit]
    log.info("Cases that await review: %d.", len(queue))
    if sheet_out:
        return write_file(sheet_out, format_sheet(doubts))
    if as_json:
        return print_json_lines(doubts)
    if listing:
        return print_table(("weight", "confidence", "question"), ((d.weight, d.confidence, d.question) for d in doubts))
    return _walk(doubts, who, workspace)


@click.group()
def decisions() -> None:
    """List, export and import decisions.

    \b
    Example:
      graphsvc decisions export -o decisions.jsonl
    """


@decisions.command("list")
@workspace_option()
@json_option
def list_(workspace: "Workspace", as_json: bool) -> None:
    """Every decision, with who made it, when and why.

    \b
    Example:
      graphsvc decisions list
    """
    from graphsvc.glossary.curation.curator import list_decisions

    _print_decisions(list_decisions(workspace), as_json)


@decisions.command()
@click.option("-o", "--output", type=OUTPUT_FILE, help="[default: standard output]")
@workspace_option()
def export(output: Path | None, workspace: "Workspace") -> None:
    """Write the decisions as JSON Lines, in order, fit for git.

    \b
    Example:
      graphsvc decisions export -o decisions.jsonl
    """
    from graphsvc.glossary.curation.curator import list_decisions
    from graphsvc.glossary.curation.decision import format_decisions
    from graphsvc.system.files import write_file

    text = format_decisions(list_decisions(workspace))
    if output:
        write_file(output, text)
    else:
        click.echo(text, nl=False)


@decisions.command("import")
@click.argument("file", type=INPUT_FILE)
@workspace_option()
def import_(file: Path, workspace: "Workspace") -> None:
    """Add the decisions of an exported file, and apply them.

    \b
    Example:
      graphsvc decisions import decisions.jsonl
    """
    from graphsvc.glossary.curation.curator import import_decisions

    log.info("%d decisions are new or changed.", import_decisions(file, workspace))


def _decide(action: "Action", as_json: bool, **given: Any) -> None:
    from graphsvc.glossary.curation import curator

    _print_decisions([curator.decide(action, **given)], as_json)


def _print_decisions(made: Sequence["Decision"], as_json: bool) -> None:
    if as_json:
        return print_json_lines(decision.model_dump() for decision in made)
    return print_lines(
        f"{d.id}  {'undone: ' * d.undone}{d.describe()}  ({d.who}, {d.when}{f': {d.why}' * bool(d.why)})" for d in made
    )


def _walk(doubts: Sequence["Doubt"], who: str | None, workspace: "Workspace") -> None:
    """Each answer is stored at once, so stopping loses nothing."""
    from graphsvc.glossary.curation.curator import curating
    from graphsvc.glossary.curation.review import answer_doubt

    answered: list[tuple[int, str]] = []
    place = 0
    while place < len(doubts):
        doubt = doubts[place]
        print_lines(["", f"{doubt.question}  (confidence {doubt.confidence:.2f})", f"  {doubt.quote}"])
        choices = "yes, no, reject" + ", a parent" * (doubt.kind in ("field", "parent")) + ", undo" * bool(answered)
        answer = click.prompt(f"{choices}, skip or quit", default="skip")
        if answer.casefold() in ("q", "quit"):
            return
        if answer.casefold() in ("s", "skip"):
            place += 1
            continue
        try:
            with curating(workspace, who) as curator:
                if answer.casefold() == "undo" and answered:
                    place, last = answered.pop()
                    decision = curator.undo(last)
                else:
                    decision = answer_doubt(curator, doubt, answer)
                    answered.append((place, decision.id))
                    place += 1
            _print_decisions([decision], as_json=False)
        except InputError as error:
            log.info("%s", error)
