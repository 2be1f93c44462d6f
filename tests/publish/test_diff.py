from dataclasses import astuple, replace

import pytest

from graphsvc.publish.changes import diff_releases
from graphsvc.publish.export import write_export
from graphsvc.publish.scheme import Deprecated, Label
from tests.publish.samples import HOSTILE, SMALL, changed, concept, release


def replacing(scheme, id, *successors, adding=()):
    concepts = (*(one for one in scheme.concepts if one.id != id), *adding)
    return replace(scheme, concepts=concepts, deprecated=(*scheme.deprecated, Deprecated(id, Label(id), successors)))


@pytest.mark.parametrize(("name", "kind"), [("a.ttl", "skos"), ("a.csv", "csv"), ("a.json", "json")])
def test_each_kind_of_change_is_told_from_any_format(tmp_path, name, kind):
    later = changed(changed(SMALL, "physics", label=Label("physical science")), "optics", parent="biology")
    later = replacing(replacing(later, "ecology", "optics"), "lasers", adding=[concept("masers", 3, "optics")])
    write_export(tmp_path / name, later, kind)
    assert list(map(astuple, diff_releases(SMALL, tmp_path / name))) == [
        ("added", "masers", "masers", "", "optics"),
        ("deprecated", "lasers", "lasers", "", ""),
        ("merged", "ecology", "ecology", "", "optics"),
        ("moved", "optics", "optics", "physics", "biology"),
        ("renamed", "physics", "physical science", "physics", "physical science"),
    ]


def test_a_chain_of_merges_is_followed_to_its_end():
    (change,) = diff_releases(SMALL, replacing(SMALL, "ecology", "photics"))
    assert (change.change, change.after) == ("merged", "optics")


def test_one_new_successor_is_a_renaming_and_two_are_a_split():
    new = [concept("masers", 3, "optics"), concept("diodes", 3, "optics")]
    renamed = diff_releases(SMALL, replacing(SMALL, "lasers", "masers", adding=new[:1]))
    split = diff_releases(SMALL, replacing(SMALL, "lasers", "masers", "diodes", adding=new))
    assert [change.change for change in renamed] == ["renamed"]
    assert [change.change for change in split] == ["added", "added", "split"]


def test_another_format_base_iri_or_parent_policy_is_no_change(tmp_path, cli):
    write_export(tmp_path / "a.rdf", replace(HOSTILE, base_iri="urn:other:", multi_parent=True))
    result = cli("diff", release(tmp_path, HOSTILE), tmp_path / "a.rdf")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "No changes.\n")
