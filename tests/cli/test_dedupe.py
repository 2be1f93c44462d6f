import json

import pytest
from click.testing import CliRunner

from graphsvc.cli import cli


@pytest.fixture
def dedupe(tmp_path):
    def run(text, *options):
        (tmp_path / "labels.txt").write_text(text, encoding="utf-8")
        return CliRunner().invoke(cli, ["dedupe", str(tmp_path / "labels.txt"), *map(str, options)])

    return run


def test_each_label_gets_a_cluster_and_the_backbone_translates(dedupe):
    assert dedupe("Informatik\noptics\ncomputer science\n").stdout.splitlines() == [
        "label,cluster,canonical",
        "Informatik,1,computer science",
        "optics,2,optics",
        "computer science,1,computer science",
    ]


def test_repeats_are_support_and_a_merge_explains_itself(dedupe):
    result = dedupe("reef ecology\necology of reefs\necology of reefs\n", "--explain")
    assert result.stdout.splitlines()[1] == "reef ecology,1,ecology of reefs,word order,0.85"


def test_doubts_are_listed_on_request(dedupe):
    doubt = json.loads(dedupe("reef markets\nreef marketing\n", "--doubts", "--json").stdout)
    assert doubt == {"label": "reef markets", "other": "reef marketing", "rule": "shared stem", "confidence": 0.25}


def test_a_reference_adds_synonyms(dedupe, tmp_path):
    (tmp_path / "terms.csv").write_text("id,label,alt_labels\n1,beekeeping,bee husbandry\n")
    result = dedupe("beekeeping\nbee husbandry\n", "--reference", tmp_path / "terms.csv")
    assert "bee husbandry,1,beekeeping" in result.stdout


def test_an_empty_file_is_bad_input(dedupe):
    result = dedupe("")
    assert result.exit_code == 2
    assert "labels.txt: holds no labels" in result.stderr
