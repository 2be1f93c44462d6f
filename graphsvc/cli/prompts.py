"""`graphsvc prompts`: list, score and improve the prompts."""

from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.model_options import model_options
from graphsvc.cli.options import INPUT_FILE, json_option, together, workspace_option
from graphsvc.cli.printing import print_json, print_json_lines, print_lines, print_table
from graphsvc.errors import GraphsvcError

if TYPE_CHECKING:
    from graphsvc.llm import Model
    from graphsvc.llm.optimization import Optimization
    from graphsvc.llm.scores import Evaluation
    from graphsvc.system.workspace import Workspace


@click.group()
def prompts() -> None:
    """List, score and improve the prompts that a model gets.

    \b
    Example:
      graphsvc prompts eval glossary/single_token --model openai/gpt-4o-mini
    """


@prompts.command("list")
@json_option
@workspace_option()
def list_(as_json: bool, workspace: "Workspace") -> None:
    """Show each prompt with its stage, variants and number of examples.

    \b
    Example:
      graphsvc prompts list
    """
    from graphsvc.llm.variants import list_prompts

    found = list_prompts(workspace)
    if as_json:
        return print_json_lines(found)
    rows = [(one.key, one.stage, one.version, one.examples, one.active, ", ".join(one.variants)) for one in found]
    return print_table(("prompt", "stage", "version", "examples", "active", "variants"), rows)


@prompts.command()
@click.argument("key")
@click.argument("variant")
@workspace_option()
def use(key: str, variant: str, workspace: "Workspace") -> None:
    """Make VARIANT the active wording of the prompt KEY.

    \b
    Example:
      graphsvc prompts use glossary/single_token default
    """
    from graphsvc.llm.variants import use_variant

    use_variant(key, variant, workspace)


_bench_options = together(
    click.argument("key"),
    click.option("--examples", type=INPUT_FILE, multiple=True, help="More examples: JSONL of question, answer."),
    click.option("--decisions", type=INPUT_FILE, help="More examples, from `graphsvc decisions export`."),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="Use a stratified sample of N examples."),
    json_option,
    workspace_option(expose_value=False),
    model_options,
)


@prompts.command("eval")
@click.option("--variant", help="The wording to score. [default: the active one]")
@click.option("--split", type=click.Choice(["train", "dev", "held_out"]), help="Use one part of the examples.")
@_bench_options
def eval_(key: str, model: "Model | None", as_json: bool, **options: Any) -> None:
    """Score the prompt KEY on labelled examples. Exits 1 if under 99.5% of the answers are valid.

    \b
    Example:
      graphsvc prompts eval glossary/single_token --model openai/gpt-4o-mini
    """
    from graphsvc.llm.evaluation import evaluate_prompt
    from graphsvc.llm.scores import LEAST_VALIDITY

    if evaluation := evaluate_prompt(key, _required(model), **options):
        (print_json if as_json else _print_evaluation)(evaluation)
        if not evaluation.sound:
            raise GraphsvcError(f"Under {LEAST_VALIDITY:.1%} of the answers were valid. Try another model or variant.")


@prompts.command()
@click.option("--rounds", type=click.IntRange(0), default=6, show_default=True, help="The most rounds of search.")
@_bench_options
def optimize(key: str, model: "Model | None", as_json: bool, **options: Any) -> None:
    """Search for a better wording of KEY. It becomes active if it wins on the held-out examples.

    \b
    Example:
      graphsvc prompts optimize glossary/single_token --model openai/gpt-4o-mini --max-cost 1
    """
    from graphsvc.llm.optimization import optimize_prompt

    if optimization := optimize_prompt(key, _required(model), **options):
        (print_json if as_json else _print_optimization)(optimization)


def _required(model: "Model | None") -> "Model":
    if model is None:
        raise click.UsageError("Name the model to try with --model.")
    return model


def _print_evaluation(evaluation: "Evaluation") -> None:
    rows = [
        (level, score.expected, f"{score.precision:.3f}", f"{score.recall:.3f}", f"{score.f1:.3f}")
        for level, score in (evaluation.levels | {"all": evaluation.overall}).items()
    ]
    print_table(("level", "expected", "precision", "recall", "F1"), rows)
    errors = ", ".join(f"{count} {kind}" for kind, count in evaluation.errors.items())
    print_lines([f"Valid: {evaluation.validity:.1%} of {evaluation.examples} answers", f"Errors: {errors or 'none'}"])


def _print_optimization(optimization: "Optimization") -> None:
    rows = [(trial.change, f"{trial.dev.overall.f1:.3f}", f"{trial.dev.validity:.1%}") for trial in optimization.trials]
    print_table(("trial", "dev F1", "valid"), rows)
    before, after = optimization.held_out_before, optimization.held_out_after
    if not before or not after:
        return print_lines(["No trial beat the active variant, which stays."])
    scores = f"Held-out F1 {before.overall.f1:.3f} before, {after.overall.f1:.3f} after, {after.validity:.1%} valid."
    state = "now active" if optimization.activated else "saved but not active"
    return print_lines([f"{scores} The variant {optimization.winner} is {state}."])
