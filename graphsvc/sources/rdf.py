"""Reading an RDF file without reaching for anything that it refers to."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphsvc.errors import InputError
from graphsvc.system.files import parse_json, read_bytes, read_text

if TYPE_CHECKING:
    from rdflib import Graph

_SYNTAXES = {
    ".ttl": "Turtle",
    ".n3": "Turtle",
    ".nt": "Turtle",  # N-Triples is a subset of Turtle.
    ".rdf": "RDF/XML",
    ".xml": "RDF/XML",
    ".owl": "RDF/XML",
    ".jsonld": "JSON-LD",
    ".json": "JSON-LD",
}
RDF_SUFFIXES = tuple(_SYNTAXES)
# Relative IRIs resolve against this, so that no result holds a path of this machine.
_BASE = "file:///"


def read_rdf(path: Path | str, allow_remote_context: bool = False) -> "Graph":
    """Turtle, N-Triples, RDF/XML or JSON-LD, by the file's suffix. Named graphs are joined."""
    from rdflib import Graph

    path = Path(path)
    syntax = _SYNTAXES.get(path.suffix.lower())
    if syntax is None:
        raise InputError(f"{path}: an RDF file's name ends in one of {', '.join(RDF_SUFFIXES)}. Rename it.")
    # rdflib logs a traceback for each ill-typed literal, which it keeps all the same.
    logging.getLogger("rdflib.term").setLevel(logging.ERROR)
    graph = Graph()
    try:
        if syntax == "JSON-LD":
            _parse_json_ld(path, graph, allow_remote_context)
        elif syntax == "RDF/XML":
            graph.parse(data=read_bytes(path), format="xml", publicID=_BASE)
        else:
            graph.parse(data=read_text(path), format="turtle", publicID=_BASE)
    except InputError:
        raise
    except Exception as error:  # rdflib's parsers share no error class.
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{path}: cannot be read as {syntax} ({cause}).") from error
    return graph


def _parse_json_ld(path: Path, graph: "Graph", allow_remote_context: bool) -> None:
    from rdflib.plugins.parsers.jsonld import to_rdf

    document = parse_json(read_text(path), str(path))
    if not allow_remote_context and (address := next(_remote_contexts(document), None)) is not None:
        raise InputError(
            f"{path}: needs the JSON-LD context {address}, which is not fetched unasked. "
            "Pass --allow-remote-context, or put the context in the file."
        )
    to_rdf(document, graph, base=_BASE)


def _remote_contexts(node: Any, is_context: bool = False) -> Iterator[str]:
    if isinstance(node, str) and is_context:
        yield node
    elif isinstance(node, list):
        for item in node:
            yield from _remote_contexts(item, is_context)
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from _remote_contexts(value, key in ("@context", "@import"))
