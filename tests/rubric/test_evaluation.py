import json

import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from graphsvc.errors import InputError
from graphsvc.rubric.evaluation import evaluate
from graphsvc.rubric.metrics import average_precision, within
from tests.scripted_model import ScriptedModel

HARM = {"HARM": {"values": ["none", "mild"], "extraction_rules": {"signals_for_mild": ["rash"]}}}
STEPS = {"RISK": "2 * N", "VERDICT": "if RISK < 1 then 'Low' else if RISK < 3 then 'High' else 'Critical'"}


@pytest.fixture
def files(seed_file, items_file):
    """True counts are 0, 1 and 2. Signals find 0, 1 and 0."""
    rows = [("a", "Fine.", "none"), ("b", "A rash.", "mild"), ("c", "Odd.", "mild"), ("c", "Queasy.", "mild")]
    items = items_file(*({"subject": name, "text": text, "labels": {"HARM": harm}} for name, text, harm in rows))
    return seed_file(STEPS, counts={"N": {"condition": {"HARM": "mild"}}}, fields=HARM), items


def test_average_precision_equals_scikit_learns_with_ties():
    random = np.random.default_rng(0)
    for _ in range(10):
        positive, scores = random.random(30) < 0.4, random.integers(6, size=30).astype(float)
        assert average_precision(positive, scores) == pytest.approx(average_precision_score(positive, scores))


def test_tolerance_is_a_share_of_the_true_value():
    pairs = [(104, 100), (2, 1), (0.33, 1 / 30 * 10), (None, 0), ("low", "Low")]
    assert [within(given, true, 0.05) for given, true in pairs] == [True, False, True, False, True]


def test_the_three_measures_equal_a_calculation_by_hand(files):
    [result] = evaluate(*files)
    ranking = ((1 / 2 + 1 / 2 * 2 / 3) + 1 / 3) / 2
    measures = result.ordinal_auprc, result.primitive_accuracy, result.adjusted_auprc
    assert [measure.value for measure in measures] == pytest.approx([ranking, 2 / 3, ranking * 2 / 3])
    assert all(measure.low < measure.value < measure.high for measure in measures)
    assert result.verdicts == {"Low": 1, "High": 1, "Critical": 1}


def test_a_runs_output_serves_as_gold(cli, files, tmp_path):
    (tmp_path / "gold.jsonl").write_text(cli("score", "run", *files, "--json").stdout)
    result = cli("score", "eval", *files, "--gold", tmp_path / "gold.jsonl", "--json")
    assert json.loads(result.stdout)["adjusted_auprc"]["value"] == 1


def test_baselines_see_no_labels_and_a_failed_subject_ranks_last(files, tmp_path):
    def direct(question):
        count = "abc".index(question["subject"]["name"])
        return {"values": {"N": count, "RISK": 2 * count, "VERDICT": "Low"}}

    def stepwise(question):
        return None if question["subject"]["name"] == "c" else direct(question) | {"working": []}

    with ScriptedModel({"rubric/direct": direct, "rubric/stepwise": stepwise}) as server:
        first, second = evaluate(*files, methods=["direct", "cot"], model=server.model(tmp_path))
    assert (first.adjusted_auprc.value, first.failed, second.failed) == (1, 0, 1)
    assert second.ordinal_auprc.value == pytest.approx((5 / 6 + 1 / 3) / 2)
    assert "labels" not in json.dumps(server.questions)


def test_baselines_need_a_model(files):
    with pytest.raises(InputError, match="--model"):
        evaluate(*files, methods=["direct"])
