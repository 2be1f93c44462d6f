import pytest

from graphsvc.glossary.advisor import Advisor
from graphsvc.glossary.draft import ancestors, by_id, concept_id, standing
from graphsvc.glossary.stages.assemble import assemble
from graphsvc.system.workspace import Workspace
from tests.glossary.campus import candidate, draft


@pytest.fixture(scope="module")
def assembled(tmp_path_factory):
    advisor = Advisor(Workspace.at(tmp_path_factory.mktemp("parents")))
    return lambda *drafts: assemble(by_id(drafts), [], advisor)[0]


def above(tree, label):
    return [ancestor.label.text for ancestor in ancestors(tree, tree[concept_id(label)])]


def test_missing_ancestors_come_from_the_backbone_and_no_others(assembled):
    tree = assembled(draft("number theory", 2))
    assert above(tree, "number theory") == ["mathematics", "natural sciences"]
    assert [len(tree[concept].candidates) for concept in sorted(standing(tree), key=lambda c: tree[c].level)] == [
        0,
        0,
        1,
    ]


def test_a_department_stays_in_the_college_that_its_pages_show(assembled):
    statistics = draft("statistics", 1, candidate("statistics", 1, "business", named_unit=True))
    assert above(assembled(draft("business", 0), statistics), "statistics") == ["business"]


def test_most_institutions_choose_the_parent_and_the_others_give_a_cross_listing(assembled):
    filed = [
        candidate("optimization", 2, parent, institution)
        for parent, institution in zip(["computer science"] * 3 + ["mathematics"], "abcd", strict=True)
    ]
    tree = assembled(draft("computer science", 1), draft("mathematics", 1), draft("optimization", 2, *filed))
    assert above(tree, "optimization")[0] == "computer science"
    assert tree[concept_id("optimization")].cross_listed == (concept_id("mathematics"),)


def test_a_page_s_parent_that_makes_no_sense_is_passed_over(assembled):
    term = draft("elliptic curve arithmetic", 2, candidate("elliptic curve arithmetic", 2, "orthodontics"))
    assert above(assembled(draft("orthodontics", 1), term), "elliptic curve arithmetic")[0] == "mathematics"


def test_a_skipped_level_gets_a_general_concept_when_no_area_fits(assembled):
    topic = draft("zorbic widgetry", 3, candidate("zorbic widgetry", 3, "physics"))
    assert above(assembled(draft("physics", 1), topic), "zorbic widgetry")[:2] == ["physics (general)", "physics"]


def test_a_term_with_no_likely_parent_awaits_review(assembled):
    tree = assembled(draft("physics", 1), draft("zorbic widgetry", 3))
    assert (tree[concept_id("zorbic widgetry")].status, len(standing(tree))) == ("review", 2)
