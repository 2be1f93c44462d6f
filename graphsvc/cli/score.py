"""`graphsvc score`: a rubric compiled once, and run on many subjects."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, save_option, workspace_option
from graphsvc.cli.printing import print_json, print_json_lines, print_lines, print_table
from graphsvc.errors import GraphsvcError

if TYPE_CHECKING:
    from graphsvc.llm import Model
    from graphsvc.rubric.interpreter import Score
    from graphsvc.rubric.metrics import Estimate

log = logging.getLogger(__name__)

_attributes_option = click.option("--attributes", type=INPUT_FILE, help="CSV or JSON Lines of subject and attributes.")
_unlabelled_option = click.option("--unlabelled", multiple=True, metavar="TEXT", help="A label that means no label.")


@click.group()
def score() -> None:
    """Score subjects by a written rubric.

    A SEED is a rubric as JSON: a file, or one of the shipped reviews, support and coverage.

    \b
    Example:
      graphsvc score run reviews reviews.jsonl
    """


@score.command("compile")
@click.argument("rubric", type=INPUT_FILE)
@click.option("--output", "-o", type=OUTPUT_FILE, help="The seed's file. [default: standard output]")
@workspace_option(expose_value=False)
@model_options
def compile_command(rubric: Path, output: Path | None, model: "Model | None") -> None:
    """Have a model turn a rubric in English into a checked seed.

    \b
    Example:
      graphsvc score compile rubric.txt -o seed.json --model openai/gpt-4o
    """
    if model is None:
        raise click.UsageError("Compiling needs --model. Without one, write the seed yourself and run `score check`.")
    from graphsvc.rubric.compiling import compile_rubric

    seed = compile_rubric(rubric, output, model=model)
    if seed and not output:
        print_json(seed.written)


@score.command()
@click.argument("seed")
@click.argument("items", type=INPUT_FILE, required=False)
@_attributes_option
def check(seed: str, items: Path | None, attributes: Path | None) -> None:
    """Find unknown names, cycles, bad formulas and impossible conditions in a seed.

    With ITEMS, formulas may use the items' keys as bare names.

    \b
    Example:
      graphsvc score check seed.json
    """
    from graphsvc.rubric.running import check_seed

    problems = check_seed(seed, items, attributes)
    print_lines(problems or [f"{seed}: no problems."])
    if problems:
        raise GraphsvcError(f"{seed}: this seed cannot run.")


@score.command()
@click.argument("seed")
@click.argument("items", type=INPUT_FILE, required=False)
@click.option("--subjects", type=click.Choice(["concepts", "institutions"]), help="Score these, in place of ITEMS.")
@_attributes_option
@click.option("--labels", is_flag=True, help="Take each item's fields from its labels, and extract nothing.")
@_unlabelled_option
@click.option("--trace", is_flag=True, help="Show each value with its formula, inputs and items.")
@json_option
@save_option
@workspace_option()
@model_options
def run(seed: str, items: Path | None, subjects: str | None, trace: bool, as_json: bool, **options: Any) -> None:
    """Filter, extract, aggregate, calculate and report, for each subject.

    ITEMS is JSON Lines of subject, id and text, with optional date, attributes and any other keys.

    \b
    Examples:
      graphsvc score run seed.json items.jsonl --json
      graphsvc score run support --subjects concepts --save
    """
    if items and not subjects:
        from graphsvc.rubric.running import score_items

        scores = score_items(seed, items, **options)
    elif subjects and not items and not any(options.pop(name) for name in ("attributes", "labels", "unlabelled")):
        from graphsvc.glossary.subjects import score_glossary

        scores = score_glossary(seed, subjects, **options)
    else:
        raise click.UsageError("Give either ITEMS or --subjects. --attributes and --labels go with ITEMS.")
    if as_json:
        print_json_lines(own.record for own in scores)
    elif trace:
        print_lines(line for own in scores for line in _trace_lines(own))
    elif scores:
        rows = (
            [own.subject.name, *(_told(value, own.ranges.get(name)) for name, value in own.values.items())]
            for own in scores
        )
        print_table(["subject", *scores[0].values], rows)
    labels = [read for own in scores for fields in own.readings.values() for read in fields.values()]
    if withheld := sum(bool(read.candidates) for read in labels):
        log.info(
            "%d of %d labels could not be told, so %d subjects have a range. --model reads such labels.",
            withheld,
            len(labels),
            sum(bool(own.ranges) for own in scores),
        )
    if failed := [own for own in scores if own.error]:
        first = f"{failed[0].subject.name!r}: {failed[0].error}"
        raise GraphsvcError(f"{len(failed)} of {len(scores)} subjects failed; --trace shows all. The first is {first}.")


@score.command("eval")
@click.argument("seed")
@click.argument("items", type=INPUT_FILE)
@click.option(
    "--gold", type=INPUT_FILE, help="JSON Lines of subject and true values. [default: from the items' labels]"
)
@_attributes_option
@_unlabelled_option
@click.option(
    "--method",
    "methods",
    type=click.Choice(["seed", "direct", "cot"]),
    multiple=True,
    default=["seed"],
    help="Repeat it to compare. The direct and chain-of-thought baselines need --model. [default: seed]",
)
@click.option("--rubric", type=INPUT_FILE, help="The rubric in English, for the baselines. [default: the seed]")
@click.option("--score", metavar="NAME", help="The number that ranks subjects. [default: the verdict's input]")
@click.option("--verdict", metavar="NAME", help="The ordered class. [default: the last reported text]")
@click.option("--tolerance", type=click.FloatRange(0), default=0.05, show_default=True, help="As a share of a value.")
@json_option
@workspace_option(expose_value=False)
@model_options
def evaluate_command(seed: str, items: Path, as_json: bool, **options: Any) -> None:
    """Measure ordinal AUPRC, primitive accuracy and Adjusted AUPRC, with 95% intervals.

    \b
    Example:
      graphsvc score eval reviews labelled.jsonl
    """
    from graphsvc.rubric.evaluation import evaluate

    results = evaluate(seed, items, **options)
    if as_json:
        print_json_lines(results)
    elif results:
        rows = (
            (own.method, *map(_interval, (own.ordinal_auprc, own.primitive_accuracy, own.adjusted_auprc)), own.failed)
            for own in results
        )
        print_table(("method", "ordinal AUPRC", "primitive accuracy", "Adjusted AUPRC", "failed"), rows)
        log.info("True verdicts: %s.", ", ".join(f"{count} {name}" for name, count in results[0].verdicts.items()))


def _trace_lines(own: "Score") -> Iterator[str]:
    yield own.subject.name
    for item, readings in own.readings.items():
        yield from (
            f"  {item}: {name} = {' or '.join(map(_shown, read.candidates or [read.value]))} ({read.reason})"
            for name, read in readings.items()
        )
    for name, step in own.trace.items():
        inputs = [
            f"{key} = {_told(value, own.trace[key].range if key in own.trace else None)}"
            for key, value in step.inputs.items()
        ]
        behind = ", ".join([*inputs, *(step.items or ()), *(f"perhaps {item}" for item in step.undecided)])
        yield f"  {name} = {_told(step.value, step.range)}" + (f" ({step.error})" if step.error else "")
        yield f"      {step.formula}" + (f"  [{behind}]" if behind else "")


def _told(value: object, ends: Sequence[object] | None) -> str:
    numbers = all(type(end) in (int, float) for end in ends or ())
    return (" to " if numbers else " or ").join(map(_shown, ends or [value]))


def _shown(value: object) -> str:
    return "error" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def _interval(estimate: "Estimate") -> str:
    return f"{estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f})"
