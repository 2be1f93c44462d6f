"""From a rubric in English to a checked seed."""

from pathlib import Path

import orjson

from graphsvc.errors import GraphsvcError, InputError
from graphsvc.llm import Model, Question, Task
from graphsvc.rubric.program import program_of
from graphsvc.rubric.seed import Seed
from graphsvc.system.files import read_text, write_file

MAX_RUBRIC_LENGTH = 100_000


def _check(_: Question, seed: Seed) -> None:
    if problems := [*program_of(seed).problems, *(f"remove the key {key}" for key in seed.unused_keys())]:
        raise ValueError("; ".join(problems))


COMPILE = Task("rubric/compile", Seed, _check)


def read_rubric(path: Path | str) -> str:
    text = "\n".join(read_text(Path(path)).strip().splitlines())
    if not 0 < len(text) <= MAX_RUBRIC_LENGTH:
        raise InputError(
            f"{path}: a rubric has from 1 to {MAX_RUBRIC_LENGTH:,} characters, and this has {len(text):,}."
        )
    return text


def compile_rubric(rubric: Path | str, output: Path | str | None = None, *, model: Model) -> Seed | None:
    """Only a seed that passes every check is written. None while the question waits in a batch or a dry run."""
    if output and Path(output).resolve() == Path(rubric).resolve():
        raise InputError(f"{output}: the seed would overwrite the rubric. Name another file.")
    waiting = model.usage.postponed
    [seed] = model.ask(COMPILE, [{"rubric": read_rubric(rubric)}])
    if seed is None and model.usage.postponed == waiting:
        raise GraphsvcError(f"{rubric}: {model.name} wrote no seed that passes the checks. Try a more capable model.")
    if seed and output and not model.dry_run:
        write_file(Path(output), orjson.dumps(seed.written, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
    return seed
