import csv
import json
from xml.etree import ElementTree

import pytest
import yaml

from graphsvc.errors import InputError
from graphsvc.publish.export import export_text
from graphsvc.publish.scheme import Label, Match
from tests.publish.samples import BASE, HOSTILE, HOSTILE_TEXTS, SMALL, changed


def text(scheme, kind):
    return "".join(export_text(scheme, kind))


def test_csv_starts_with_the_agreed_columns_and_joins_lists_with_bars():
    scheme = changed(SMALL, "optics", alt_labels=(Label("light"), Label("a|b"), Label("optics", "de")))
    rows = list(csv.reader(text(scheme, "csv").splitlines()))
    assert rows[0][:6] == ["id", "label", "level", "parent_id", "alt_labels", "definition"]
    assert rows[6][:6] == ["optics", "optics", "2", "physics", "a｜b|light", "The study of light."]
    assert len(rows) == 1 + len(SMALL.concepts)


@pytest.mark.parametrize(("kind", "separator"), [("csv", ","), ("sssom", "\t")])
def test_no_cell_runs_as_a_formula(kind, separator):
    cells = [cell for row in csv.reader(text(HOSTILE, kind).splitlines(), delimiter=separator) for cell in row]
    assert "'=SUM(A1:A9)" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_json_holds_the_evidence_and_the_deprecated_concepts():
    document = json.loads(text(SMALL, "json"))
    optics = next(concept for concept in document["concepts"] if concept["id"] == "optics")
    assert optics["evidence"][0]["text"] == "Research in optics"
    assert document["deprecated"][1] == {"id": "photics", "label": "photics", "successors": ["optics"]}


def test_graphml_has_each_link_once_and_keeps_labels_as_text():
    graph = ElementTree.fromstring(text(HOSTILE, "graphml").encode()).find("{*}graph")
    edges = [(edge.get("source"), edge[0].text, edge.get("target")) for edge in graph.findall("{*}edge")]
    assert {node[0].text for node in graph.findall("{*}node")} >= set(HOSTILE_TEXTS[:6])
    assert ("physics", "parent_of", "optics") in edges
    assert [edge for edge in edges if edge[1] != "parent_of"] == [
        ("ecology", "related", "optics"),
        ("engineering", "cross_lists", "physics"),
    ]


def test_sssom_curies_expand_to_the_matched_iris():
    lines = text(SMALL, "sssom").splitlines()
    prefixes = yaml.safe_load("\n".join(line[1:] for line in lines if line.startswith("#")))["curie_map"]
    rows = csv.DictReader((line for line in lines if not line.startswith("#")), delimiter="\t")

    def expanded(curie):
        prefix, _, name = curie.partition(":")
        return prefixes[prefix] + name

    assert [(expanded(row["subject_id"]), row["predicate_id"], expanded(row["object_id"])) for row in rows] == [
        (f"{BASE}biology", "skos:exactMatch", "https://vocab.example/id/42"),
        (f"{BASE}lasers", "skos:closeMatch", "urn:x:laser"),
    ]


def test_a_match_without_an_iri_is_left_out_with_a_warning(monkeypatch):
    warnings = []
    monkeypatch.setattr("graphsvc.publish.triples.log.warning", lambda message, count: warnings.append(count))
    assert "40.0801" not in text(changed(SMALL, "optics", matches=(Match("40.0801", "Optics", "exact", 1),)), "sssom")
    assert warnings == [1]


def test_an_rdf_format_for_a_table_is_refused():
    with pytest.raises(InputError, match="for `export skos`"):
        export_text(SMALL, "csv", rdf_format="turtle")
