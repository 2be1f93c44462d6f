"""Snippets from JSON Lines."""

from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.merge.facts.records import Snippet
from graphsvc.system.files import read_jsonl
from graphsvc.system.validation import require_characters

MAX_SNIPPET = 1_000_000
_KEYS = ("id", "text", "topic", "url", "book", "field")


def read_snippets(path: Path) -> list[Snippet]:
    snippets: dict[tuple[str, str], Snippet] = {}
    for line, record in read_jsonl(path, required=("id", "text")):
        where = f"{path}, line {line}"
        snippet = Snippet(*(_text(record.get(key), key, where) for key in _KEYS))
        if not snippet.id or not snippet.text:
            raise InputError(f"{where}: the {'text' if snippet.id else 'id'} is empty.")
        if len(snippet.text) > MAX_SNIPPET:
            raise InputError(f"{where}: the text is longer than the limit of {MAX_SNIPPET:,} characters. Split it.")
        if snippets.setdefault((snippet.topic, snippet.id), snippet) != snippet:
            raise InputError(f"{where}: an earlier, different snippet has the id '{snippet.id}'. Give each its own.")
    if not snippets:
        raise InputError(f"{path}: has no snippets. Each line needs id and text.")
    return list(snippets.values())


def _text(value: object, key: str, where: str) -> str:
    if isinstance(value, list | dict | bool):
        raise InputError(f"{where}: {key} must be a string or a number.")
    text = "" if value is None else str(value).strip()
    require_characters(text, f"{where}: {key}")
    return text
