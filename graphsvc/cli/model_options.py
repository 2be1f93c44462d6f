"""The options of every command that can use a language model."""

import functools
import io
import logging
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import click

from graphsvc.cli.options import INPUT_FILE, OUTPUT_FILE
from graphsvc.cli.printing import print_json, print_table

if TYPE_CHECKING:
    from graphsvc.llm import Model

log = logging.getLogger(__name__)

_OPTIONS: dict[str, dict[str, Any]] = {
    "model": {"metavar": "NAME", "help": "A litellm model, such as openai/gpt-4o-mini. Without it, no text is sent."},
    "api_base": {"metavar": "URL", "help": "The model's address, for a local server."},
    "ask": {"type": click.Choice(["doubtful", "all"]), "help": "Which questions the model gets. [default: doubtful]"},
    "dry_run": {"is_flag": True, "help": "Print the model's calls, tokens and cost, and make no call."},
    "max_cost": {"type": click.FloatRange(0), "metavar": "USD", "help": "Stop before the run can cost more."},
    "max_calls": {"type": click.IntRange(0), "metavar": "N", "help": "Stop before the run makes more calls."},
    "max_tokens": {"type": click.IntRange(0), "metavar": "N", "help": "Stop before the run can use more tokens."},
    "batch_out": {"type": OUTPUT_FILE, "help": "Write the open questions as an OpenAI Batch file, and make no call."},
    "batch_in": {"type": INPUT_FILE, "multiple": True, "help": "Read an OpenAI Batch output file, and make no call."},
}


def model_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Passes `model`, a Model or None. A dry run turns `--save` off and prints the estimate in place of the result."""

    @functools.wraps(command)
    def with_model(*arguments: Any, **given: Any) -> Any:
        options = {name: given.pop(name) for name in _OPTIONS}
        if (name := options.pop("model")) is None:
            if used := [key for key, value in options.items() if value is not False and value not in (None, ())]:
                raise click.UsageError(f"{_flag(used[0])} needs --model.")
            return command(*arguments, **given, model=None)
        from graphsvc.llm import Model

        model = Model(name, workspace=click.get_current_context().meta.get("workspace"), **options)
        if model.dry_run:
            with redirect_stdout(io.StringIO()):
                command(*arguments, **given | ({"save": False} if "save" in given else {}), model=model)
            return _print_estimate(model, given.get("as_json", False))
        try:
            with model:
                return command(*arguments, **given, model=model)
        finally:
            usage = model.usage
            log.info("Model: %s; %d answers new, %d cached.", usage.describe(), usage.answered, usage.cached)

    for name, settings in reversed(_OPTIONS.items()):
        click.option(_flag(name), **settings)(with_model)
    return with_model


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _print_estimate(model: "Model", as_json: bool) -> None:
    from graphsvc.llm.usage import total

    whole = total(model.planned.values())
    if as_json:
        print_json(vars(whole) | {"tasks": dict(model.planned)})
    else:
        rows = [
            (key, plan.calls, plan.input_tokens, plan.output_tokens, "?" if plan.cost is None else f"${plan.cost:.4f}")
            for key, plan in [*model.planned.items(), ("total", whole)]
        ]
        print_table(("task", "calls", "input tokens", "output tokens", "cost"), rows)
    log.info("An estimate from the local answers: the model's own may change what later stages ask.")
