"""Print our scores beside the baselines: python -m benchmarks.quality DATA [JOB...]"""

import pkgutil
from importlib import import_module
from pathlib import Path

import click

from graphsvc.cli.printing import print_table

JOBS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]) if module.name[0] != "_"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("jobs", nargs=-1, type=click.Choice(JOBS))
def main(data: Path, jobs: tuple[str, ...]) -> None:
    rows = [
        (job, score.name, round(score.value, 3), score.baseline and round(score.baseline, 3), score.target)
        for job in jobs or JOBS
        for score in import_module(f"benchmarks.quality.{job}").measure(data)
    ]
    print_table(("job", "measure", "ours", "baseline", "target"), rows)


main()
