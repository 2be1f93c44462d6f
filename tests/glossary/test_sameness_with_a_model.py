import pytest

from graphsvc.glossary.pooling import Merge, pool_labels
from tests.scripted_model import ScriptedModel

YES = {"same": True, "confidence": 0.95}
NO = {"same": False, "confidence": 0.95}


@pytest.fixture
def pool(tmp_path):
    def with_answer(answer, *labels, knows_controls=True, **options):
        with ScriptedModel(lambda _: answer, knows_controls=knows_controls) as server:
            model = server.model(tmp_path, **options)
            return pool_labels(dict.fromkeys(labels, 1), model=model), server.questions

    return with_answer


def test_the_model_is_asked_only_about_doubts_and_its_yes_merges(pool):
    pools, questions = pool(YES, "CS", "computer science", "art history", "history of art")
    assert questions == [{"a": "CS", "b": "computer science"}]
    assert Merge("CS", "computer science", "model", 0.9) in pools.merges


def test_a_firm_no_closes_a_doubt(pool):
    pools, _ = pool(NO, "food markets", "food marketing")
    assert (pools.merges, pools.doubts) == ((), ())


def test_an_unsure_answer_leaves_the_doubt(pool):
    pools, _ = pool(YES | {"confidence": 0.6}, "food markets", "food marketing")
    assert (len(pools.merges), len(pools.doubts)) == (0, 1)


def test_the_model_cannot_override_a_refusal(pool):
    labels = ("acid (chemistry)", "acid (music)", "B cells", "T cells")
    pools, questions = pool(YES, *labels, ask="all")
    assert (pools.merges, questions) == ((), [])


def test_the_models_merges_do_not_chain(pool):
    pools, questions = pool(YES, "edge detection", "edge detectors", "edge detected")
    assert (len(questions), len(pools.merges)) == (3, 1)


def test_asked_about_everything_the_model_can_undo_a_rules_merge(pool):
    pools, _ = pool(NO, "work of art", "art work", ask="all")
    assert pools.merges == ()


@pytest.mark.parametrize("answer", [YES, NO])
def test_a_model_that_gives_one_answer_to_everything_changes_nothing(pool, answer):
    labels = ("food markets", "food marketing", "art history", "history of art")
    assert pool(answer, *labels, knows_controls=False, ask="all")[0] == pool_labels(dict.fromkeys(labels, 1))
