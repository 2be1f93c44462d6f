import json
from pathlib import Path

import jsonschema
import pytest

from graphsvc.errors import InputError
from graphsvc.rubric.running import check_seed
from graphsvc.rubric.seed import SHIPPED, Seed
from graphsvc.system.resources import ONTOLOGY

SCHEMA = json.loads((ONTOLOGY / "formula-seed.schema.json").read_text())
SEEDS = [*SHIPPED.glob("*.json"), *(Path(__file__).parents[2] / "examples" / "rubric").glob("*.json")]
FIELDS = {"HARM": {"values": ["none", "mild", "severe"]}}


def test_the_shipped_schema_is_the_one_that_is_enforced():
    assert {"$schema": SCHEMA["$schema"]} | Seed.model_json_schema() == SCHEMA


@pytest.mark.parametrize("path", sorted(SEEDS), ids=lambda path: path.stem)
def test_every_shipped_seed_fits_the_schema_and_has_no_problem(path):
    jsonschema.validate(json.loads(path.read_text()), SCHEMA)
    assert check_seed(path) == []


@pytest.mark.parametrize(
    ("definitions", "problem"),
    [
        ({"TOTAL": "1", "B": "TOTL + 1"}, "B: unknown name 'TOTL'. Did you mean 'TOTAL'?"),
        ({"A": "B", "B": "A + 1"}, "depends on itself"),
        ({"A": "1 +"}, "A: expected a value but found the end"),
        ({"A": "HARM"}, "HARM belongs to one item"),
        ({"A": "derived from RATES"}, "RATES"),
        ({"A": "1", "B": "if A < 8 then 1 else if A < 4 then 2 else 3"}, "B: one of its if-conditions can never hold"),
        ({"A": "1", "V": "'Low' if A < 1 else 'High'", "B": "V == 'Hihg'"}, "V is never 'Hihg'"),
    ],
)
def test_a_faulty_calculation_is_found(seed_file, definitions, problem):
    assert problem in "\n".join(check_seed(seed_file(definitions, fields=FIELDS)))


@pytest.mark.parametrize(
    ("count", "problem"),
    [
        ({"condition": {"HARM": "fatal"}}, "HARM is never 'fatal'"),
        ({"condition": {"HURT": "mild"}}, "unknown name 'HURT'"),
        ({"condition": "HARM == 'mild' and HARM == 'severe'"}, "no item can meet"),
        ({"condition": "HARM >= 'mild'"}, "have no order"),
        ({"condition": {"year": {">": 2024, "<": 2020}}}, "no item can meet"),
        ({"condition": {"HARM": "mild"}, "source": "all_reviews"}, "only from items that pass the filter"),
        ({"operation": "sum"}, "and a field"),
    ],
)
def test_a_faulty_aggregation_is_found(seed_file, count, problem):
    assert problem in "\n".join(check_seed(seed_file(counts={"N": count}, fields=FIELDS)))


def test_signals_for_a_value_that_the_field_lacks_are_found(seed_file):
    fields = {"HARM": {"values": ["none", "mild"], "extraction_rules": {"signals_for_severe": ["coma"]}}}
    assert "HARM: unknown value 'severe'" in check_seed(seed_file({"A": "1"}, fields=fields))[0]


def test_a_misspelt_condition_does_not_count_every_item(seed_file):
    with pytest.raises(InputError, match="Did you mean 'condition'"):
        check_seed(seed_file(counts={"N": {"conditon": {"HARM": "mild"}}}, fields=FIELDS))


def test_items_bring_their_keys_as_names(seed_file, items_file):
    seed = seed_file(counts={"N": {"condition": "stars > 3"}})
    assert "item.stars" in check_seed(seed)[0]
    assert check_seed(seed, items_file({"stars": 4})) == []


def test_check_lists_every_problem_and_run_refuses_the_seed(cli, seed_file, items_file):
    seed = seed_file({"A": "B", "C": "("})
    checked, ran = cli("score", "check", seed), cli("score", "run", seed, items_file({}))
    assert (checked.exit_code, len(checked.stdout.splitlines())) == (1, 2)
    assert (ran.exit_code, ran.stdout) == (2, "")
