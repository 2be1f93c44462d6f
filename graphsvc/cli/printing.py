"""Results on standard output."""

import re
import sys
from collections.abc import Iterable, Sequence

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def print_json(document: object) -> None:
    import orjson

    sys.stdout.write(orjson.dumps(document, default=str, option=orjson.OPT_INDENT_2).decode() + "\n")


def print_json_lines(records: Iterable[object]) -> None:
    """Dataclasses and dictionaries, one a line."""
    import orjson

    sys.stdout.writelines(orjson.dumps(record, default=str).decode() + "\n" for record in records)


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from graphsvc.system.tables import format_table

    sys.stdout.write(format_table(columns, rows))


def print_lines(lines: Iterable[str]) -> None:
    """Text for people. Control characters in users' text never reach the terminal."""
    sys.stdout.writelines(_CONTROLS.sub("\ufffd", line) + "\n" for line in lines)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = [list(columns), *([" ".join(("" if cell is None else str(cell)).split()) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    print_lines("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)
