from pathlib import Path

import graphsvc
from graphsvc.glossary.build import build
from graphsvc.glossary.published import load_scheme
from graphsvc.llm import Model
from tests.glossary.campus import college, write_pages
from tests.glossary.test_build import labelled


def test_saved_terms_join_the_next_build_and_leave_the_glossary_alone_until_then(built, cli, tmp_path):
    more = write_pages(tmp_path / "more", {"east/law.html": college("Law", "Criminology", "Public Law")})
    assert "criminology" in cli("extract", more, "--save").stdout
    assert load_scheme() == built.scheme
    assert {"criminology", "cosmology"} <= labelled(build().scheme).keys()


def test_a_saved_label_file_is_not_taken_for_an_edit_by_hand(built, cli, tmp_path):
    (tmp_path / "labels.txt").write_text("tax law\nTax Law\n")
    cli("dedupe", tmp_path / "labels.txt", "--save")
    assert build().nodes_changed == 0


def test_saving_a_label_file_again_replaces_its_last_result(workspace, cli, cypher, tmp_path):
    labels, under = tmp_path / "labels.txt", tmp_path / "under.csv"
    under.write_text("id,label\n1,physics\n2,law\n")
    for text in ("tax law\nTax Law\n", "quantum optics\nquantum-optics\n"):
        labels.write_text(text)
        cli("dedupe", labels, "--save")
        cli("place", labels, "--under", under, "--save")
    saved = cypher("MATCH (:ListedLabel {workspace: $workspace})-[r]->(to) RETURN type(r) AS type, to.label AS label")
    assert sorted((row["type"], row["label"]) for row in saved) == [
        ("PLACED_UNDER", "physics"),
        ("PLACED_UNDER", "physics"),
        ("SAME_AS", "quantum optics"),
    ]


def test_a_dry_run_saves_nothing_from_python(workspace, cypher):
    examples = Path(__file__).parents[2] / "examples"
    with Model("openai/gpt-4o-mini", dry_run=True) as model:
        graphsvc.merge_facts(examples / "facts" / "snippets.jsonl", model=model, save=True)
        graphsvc.extract_claims(examples / "claims" / "notes.txt", model=model, save=True)
        graphsvc.score_items("reviews", examples / "rubric" / "reviews.jsonl", model=model, save=True)
    assert cypher("MATCH (n:Fact|Claim|Score {workspace: $workspace}) RETURN n") == []
