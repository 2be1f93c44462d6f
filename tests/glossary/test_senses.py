import pytest

from graphsvc.glossary.senses import Use, split_senses
from graphsvc.language.senses import listed_senses
from tests.embedding import embed_once
from tests.scripted_model import ScriptedModel


def senses(label, *uses, model=None):
    uses = [Use(use) if isinstance(use, str) else use for use in uses]
    return split_senses({label: uses}, model=model, embed=embed_once)[label]


def test_each_sense_takes_its_parents_and_a_qualifier():
    found = senses("morphology", "zoology", "English", "biology", "linguistics")
    assert {sense.qualifier: sense.parents for sense in found} == {
        "biology": ("biology", "zoology"),
        "linguistics": ("English", "linguistics"),
    }


def test_qualifiers_stay_when_the_parents_change():
    before, after = senses("morphology", "zoology", "phonology"), senses("morphology", "botany", "syntax")
    assert [sense.qualifier for sense in before] == [sense.qualifier for sense in after] == ["biology", "linguistics"]


def test_a_label_in_no_list_splits_too():
    assert "pitch" not in listed_senses()
    assert len(senses("pitch", "music theory", "aircraft design")) == 2


@pytest.mark.parametrize(
    ("label", "parents"),
    [
        ("machine learning", ["computer science", "statistics", "medicine"]),
        ("biochemistry", ["chemistry", "biology"]),
        ("sparse sensor placement", ["mechanical engineering", "statistics"]),
        ("gender", ["literature", "epidemiology"]),
        ("archaeogenetics", ["history", "molecular biology"]),
        ("memory", ["psychology", "neuroscience"]),
        ("memory", ["psychology", "neurology", "psychiatry"]),
        ("stroke", ["neurology", "physical therapy", "nursing", "epidemiology"]),
        ("annotating", ["music", "geography"]),
        ("morphology", ["arts and sciences", "linguistics"]),
    ],
)
def test_a_cross_listed_label_stays_whole(label, parents):
    assert [(set(sense.parents), sense.qualifier) for sense in senses(label, *parents)] == [(set(parents), "")]


def test_siblings_show_the_sense_under_a_vague_parent():
    vague = Use("Group 4", siblings=("phonology", "syntax", "semantics"))
    assert {sense.parents for sense in senses("morphology", vague, "linguistics", "zoology")} == {
        ("Group 4", "linguistics"),
        ("zoology",),
    }


def test_the_order_and_repeats_of_uses_do_not_matter():
    parents = ["civil engineering", "psychology", "phonology", "nursing"]
    assert senses("stress", *parents) == senses("stress", *reversed(parents), "nursing")


def test_a_model_glosses_senses_and_must_place_every_use(tmp_path):
    meanings = [{"uses": [1], "gloss": "form of organisms"}, {"uses": [2], "gloss": "form of words"}]
    answers = iter([{"ambiguous": False, "senses": meanings[:1]}, {"ambiguous": True, "senses": meanings}])
    with ScriptedModel(lambda _: next(answers)) as server:
        found = senses("morphology", "linguistics", "biology", model=server.model(tmp_path))
    assert [(s.qualifier, s.gloss) for s in found] == [
        ("biology", "form of organisms"),
        ("linguistics", "form of words"),
    ]
    assert "exactly one sense" in str(server.repairs)
