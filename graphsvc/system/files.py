"""Reading text, JSON and JSON Lines as people save them, and writing files atomically."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any, BinaryIO

from graphsvc.errors import GraphsvcError, InputError

MAX_FILE_BYTES = 1024**3


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES // 1024**2} MB. Split the file.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def file_sha256(path: Path) -> str:
    return sha256(read_bytes(path)).hexdigest()


def read_text(path: Path) -> str:
    """The file's text in any common encoding, without a byte order mark and with line ends as they are."""
    import chardet

    data = read_bytes(path)
    era = chardet.EncodingEra.MODERN_WEB
    encoding = chardet.detect(data, encoding_era=era, max_bytes=MAX_FILE_BYTES, prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(f"{path}: not a text file. Save it as UTF-8 text (from a spreadsheet, as CSV).")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not valid {encoding}. Save the file as UTF-8.") from error


def parse_json(text: str, where: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise InputError(f"{where}: not valid JSON ({error.msg} at {place}).") from error
    except RecursionError as error:
        raise InputError(f"{where}: the JSON is nested too deeply.") from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), str(path))


def read_jsonl(path: Path, required: tuple[str, ...] = ()) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file, with its line number."""
    # Not splitlines(): JSON strings may hold U+2028 and other characters at which it splits.
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        record = parse_json(line, where)
        if not isinstance(record, dict):
            raise InputError(f"{where}: expected one JSON object a line.")
        if missing := [key for key in required if record.get(key) is None]:
            raise InputError(f"{where}: has no {', '.join(missing)}. Each line needs {', '.join(required)}.")
        yield number, record


def require_writable(folder: Path) -> None:
    """Before long work whose result goes there. Makes nothing."""
    nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{folder}: cannot be written, as {nearest} is not a folder that you may write to.")


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise GraphsvcError(f"{path}: cannot be written ({error.strerror}). Any earlier file is whole.") from error


def write_file(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    with replacing(path, mode) as file:
        file.write(content.encode() if isinstance(content, str) else content)
