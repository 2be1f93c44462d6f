"""Time us and each peer on the same cores: python -m benchmarks.speed DATA [CASE...]

It needs the extra `bench`, a quiet machine, and 4 GB of disk for temporary files.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.speed.cases import CASES, Bench
from benchmarks.speed.measuring import Row, Usage, forget_user_settings
from graphsvc.cli.printing import print_table

_COLUMNS = ("work", "seconds", "CPU", "MB", "against", "seconds", "CPU", "MB", "result")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("cases", nargs=-1, type=click.Choice(list(CASES)))
@click.option("--size", type=click.FloatRange(0, min_open=True), default=1.0, help="The share of each input to use.")
def main(data: Path, cases: tuple[str, ...], size: float) -> None:
    forget_user_settings()
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, Path(scratch).resolve(), size)
        try:
            for name in cases or CASES:
                click.echo(f"Measuring {name}", err=True)
                rows += CASES[name](bench)
        finally:
            cells = ((r.work, *_cells(r.ours), r.against, *_cells(r.theirs), r.result) for r in rows)
            print_table(_COLUMNS, cells)


def _cells(usage: Usage | None) -> tuple[str, ...]:
    if usage is None:
        return "", "", ""
    server = f" + {usage.server_mb} server" if usage.server_mb else ""
    times = (f"{seconds:.2f}" if seconds else "" for seconds in (usage.seconds, usage.cpu_seconds))
    return *times, f"{usage.client_mb or ''}{server}"


main()
