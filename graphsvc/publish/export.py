"""Choosing an export's format, and writing it."""

from collections.abc import Iterable
from pathlib import Path

from graphsvc.errors import InputError
from graphsvc.publish.graphml import graphml_text
from graphsvc.publish.scheme import Scheme
from graphsvc.publish.skos import skos_text
from graphsvc.publish.sssom import sssom_text
from graphsvc.publish.tables import csv_text, json_text
from graphsvc.system.files import replacing

_WRITERS = {"csv": csv_text, "json": json_text, "graphml": graphml_text, "sssom": sssom_text}
# Each format's suffixes and other names.
_RDF_FORMATS = {
    "turtle": ("ttl", "n3"),
    "rdfxml": ("rdf", "xml", "owl", "rdf/xml"),
    "jsonld": ("json",),
    "ntriples": ("nt",),
}


def export_text(
    scheme: Scheme, kind: str = "skos", *, rdf_format: str | None = None, protege: bool = False
) -> Iterable[str]:
    """The export in pieces. `kind` is skos, csv, json, graphml or sssom."""
    if kind == "skos":
        return skos_text(scheme, _rdf_format(rdf_format or "turtle"), protege)
    if kind not in _WRITERS:
        raise InputError(f"'{kind}' is no kind of export. Known: skos, {', '.join(_WRITERS)}.")
    if rdf_format or protege:
        raise InputError(f"--format and --protege are for `export skos`, not for `export {kind}`.")
    return [_WRITERS[kind](scheme)]


def write_export(
    path: Path | str, scheme: Scheme, kind: str = "skos", *, rdf_format: str | None = None, protege: bool = False
) -> None:
    """SKOS takes its format from the file's suffix unless `rdf_format` names one."""
    path = Path(path)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(
            f"{path}: an export is text, not a workbook. Export csv to a .csv file, which spreadsheets open."
        )
    if kind == "skos":
        rdf_format = rdf_format or path.suffix.removeprefix(".")
    pieces = export_text(scheme, kind, rdf_format=rdf_format, protege=protege)
    with replacing(path) as file:
        file.writelines(map(str.encode, pieces))


def _rdf_format(name: str) -> str:
    for rdf_format, other_names in _RDF_FORMATS.items():
        if name.lower().replace("-", "") in (rdf_format, *other_names):
            return rdf_format
    raise InputError(
        f"'{name}' is no RDF format. End the file's name in .ttl, .rdf, .jsonld or .nt, "
        f"or give --format as one of {', '.join(_RDF_FORMATS)}."
    )
