"""`graphsvc db`: the local server, Browser and backups."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphsvc.cli.options import INPUT_FILE, OUTPUT_FILE, json_option, workspace_option
from graphsvc.cli.printing import print_json_lines, print_lines

if TYPE_CHECKING:
    from graphsvc.graph.backup.archive import Contents
    from graphsvc.graph.server.control import ServerStatus
    from graphsvc.system.workspace import Workspace


@click.group()
@workspace_option(expose_value=False)
def db() -> None:
    """Run the local Neo4j, open Browser, back up and restore.

    \b
    Example:
      graphsvc db status
    """


@db.command()
@json_option
@workspace_option()
def start(as_json: bool, workspace: "Workspace") -> None:
    """Start the workspace's Neo4j. Any command that needs the graph does this by itself.

    \b
    Example:
      graphsvc db start
    """
    from graphsvc.graph.server.control import start_server

    _print_status(start_server(workspace), as_json)


@db.command()
@workspace_option()
def stop(workspace: "Workspace") -> None:
    """Stop the workspace's Neo4j. Its data stays.

    \b
    Example:
      graphsvc db stop
    """
    from graphsvc.graph.server.control import stop_server

    click.echo("Neo4j stopped." if stop_server(workspace) else f"No local Neo4j runs for {workspace.root}", err=True)


@db.command()
@json_option
@workspace_option()
def status(as_json: bool, workspace: "Workspace") -> None:
    """Say whether Neo4j answers, and where. Starts nothing.

    \b
    Example:
      graphsvc db status --json
    """
    from graphsvc.graph.server.control import server_status

    _print_status(server_status(workspace), as_json)


@db.command()
@click.option("--no-open", is_flag=True, help="Only print the address.")
@click.option("--show-password", is_flag=True, help="Also print the local server's password.")
@workspace_option()
def browser(no_open: bool, show_password: bool, workspace: "Workspace") -> None:
    """Open the graph in Neo4j Browser.

    \b
    Example:
      graphsvc db browser --show-password
    """
    import webbrowser

    from graphsvc.graph.cypher.browser import prepare_browser

    kit = prepare_browser(workspace)
    if kit.url and (password_file := kit.server.password_file):
        print_lines([kit.url])
        click.echo(f"Log in as {kit.server.username}, with the password in {password_file}", err=True)
        if show_password:
            print_lines([password_file.read_text(encoding="utf-8")])
    else:
        click.echo(f"Open your server's own Browser, and connect it to {kit.server.uri}", err=True)
    click.echo(f"For colours and captions, drag {kit.style_file} onto Browser's window.", err=True)
    click.echo(f"To add the saved queries to its favourites, drag {kit.queries_file} there too.", err=True)
    if kit.url and not no_open:
        webbrowser.open(kit.url)


@db.command()
@click.argument("file", type=OUTPUT_FILE)
@workspace_option()
def backup(file: Path, workspace: "Workspace") -> None:
    """Write the graph, decisions, snapshots, settings and signing key to FILE.

    \b
    Example:
      graphsvc db backup glossary-backup.zip
    """
    from graphsvc.graph.backup.writing import backup

    click.echo(f"Wrote {_counted(backup(file, workspace))} to {file}. It may hold the signing key.", err=True)


@db.command()
@click.argument("file", type=INPUT_FILE)
@workspace_option()
def restore(file: Path, workspace: "Workspace") -> None:
    """Fill a new workspace from a backup.

    \b
    Example:
      graphsvc db restore glossary-backup.zip --workspace restored
    """
    from graphsvc.graph.backup.restore import restore

    click.echo(f"Restored {_counted(restore(file, workspace))} into {workspace.root}", err=True)


def _print_status(server: "ServerStatus", as_json: bool) -> None:
    facts = asdict(server)
    if as_json:
        print_json_lines([facts])
        return
    name = "The local Neo4j" if facts.pop("local") else "Your Neo4j"
    stopped = "is not running. Start it with: graphsvc db start" if server.local else "does not answer."
    print_lines([f"{name} {'is running.' if facts.pop('running') else stopped}"])
    print_lines(f"{key:<15}{value}" for key, value in facts.items() if value and server.uri)


def _counted(contents: "Contents") -> str:
    return f"{contents.nodes:,} nodes, {contents.relationships:,} relationships and {contents.files:,} files"
