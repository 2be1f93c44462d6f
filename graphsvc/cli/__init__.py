"""The `graphsvc` command. Each command parses its arguments, calls the library and prints."""

import logging
import sys
from importlib import import_module
from typing import Any

import click

from graphsvc.cli.options import workspace_option
from graphsvc.cli.printing import standard_output
from graphsvc.errors import GraphsvcError
from graphsvc.system.collector import rare_collections

# Command name to module. A module imports the library inside its commands, so that help is quick.
_MODULES = {
    "build": "build",
    "run": "build",
    "status": "explore",
    "tree": "explore",
    "search": "explore",
    "why": "explore",
    "tag": "using",
    "experts": "using",
    "compare": "using",
    "query": "query",
    "review": "curate",
    "decide": "curate",
    "undo": "curate",
    "decisions": "curate",
    "serve": "serve",
    "export": "publish",
    "check": "publish",
    "verify": "publish",
    "diff": "publish",
    "extract": "extract",
    "dedupe": "dedupe",
    "place": "place",
    "claims": "claims",
    "merge": "merge",
    "score": "score",
    "link": "link",
    "prompts": "prompts",
    "db": "db",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            raise click.NoSuchCommand(args[0], possibilities=_MODULES, ctx=ctx) from error

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GraphsvcError as error:
            failure = click.ClickException(str(error))
            failure.exit_code = error.exit_code  # type: ignore[misc]
            raise failure from error


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        # Through sys.stderr as it is now, which a progress bar redirects.
        print(f"{prefix}{record.getMessage()}", file=sys.stderr)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="graphsvc")
@workspace_option(expose_value=False)
def cli() -> None:
    """Turn institutions' web pages into a four-level glossary of research fields.

    \b
    Example:
      graphsvc build pages/ -o out
    """
    log = logging.getLogger("graphsvc")
    log.handlers = [_Messages()]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("neo4j").setLevel(logging.ERROR)  # The driver warns of each retry.


def main() -> None:
    with rare_collections(), standard_output():
        cli(prog_name="graphsvc")
