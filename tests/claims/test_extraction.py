import json

import jsonschema
import pytest

from graphsvc.claims import extract_claims, extract_text
from graphsvc.system.files import read_json
from graphsvc.system.resources import ONTOLOGY
from tests.scripted_model import ScriptedModel


def codes(bundle):
    return [warning["code"] for warning in bundle["warnings"]]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The drug causes nausea.", "assertion"),
        ("The mirror weighs 40 kg.", "measurement"),
        ("The treaty was signed on 3 May 1932.", "event"),
        ("The valve is part of the pump.", "relation"),
        ("Entropy means disorder.", "definition"),
        ("According to the ministry, prices rose.", "attribution"),
    ],
)
def test_a_statement_has_a_type(text, kind):
    assert [candidate["statement_type"] for candidate in extract_text(text)["candidates"]] == [kind]


def test_a_date_qualifier_has_its_text_and_its_value():
    (qualifier,) = extract_text("The treaty was signed on 3 May 1932.")["candidates"][0]["qualifiers"]
    assert (qualifier["kind"], qualifier["text"]) == ("time", "on 3 May 1932")
    assert qualifier["value"] == {"datatype": "date", "value": "1932-05-03"}


def test_a_foreign_sentence_gets_a_warning_and_no_claims():
    bundle = extract_text("The mill is old. Die Katze sitzt auf der Matte. The dome is new.")
    assert [candidate["surface_text"] for candidate in bundle["candidates"]] == ["The mill is old.", "The dome is new."]
    assert "unsupported_language" in codes(bundle)


def test_a_declared_foreign_language_gives_segments_only():
    bundle = extract_text("Ice floats.", language="nl-BE")
    assert (bundle["candidates"], len(bundle["segments"]), codes(bundle)) == ([], 1, ["unsupported_language"])


def test_a_pack_outside_the_allowlist_is_not_used(request_for):
    request = request_for("Lyon is located in France.", packs={"meaning_pack_allowlist": []})
    bundle = extract_claims(request, packs=["examples/claims/pack.json"])
    assert (bundle["meaning_suggestions"], codes(bundle)) == ([], ["pack_not_allowed"])


def test_a_pack_can_name_more_personal_data(write):
    pack = write('{"entries": [{"uid": "pii:health", "label": "diagnosis", "role": "personal_data"}]}', "pack.json")
    bundle = extract_claims(write("The diagnosis is grave."), packs=[pack])
    assert bundle["routing"]["recommended_lane"] == "quarantine"


def test_a_limit_keeps_the_surest_candidates_and_says_so(request_for):
    bundle = extract_claims(request_for("It leaks. The dome is old.", extraction={"max_candidates": 1}))
    assert [candidate["surface_text"] for candidate in bundle["candidates"]] == ["The dome is old."]
    assert codes(bundle) == ["candidates_omitted"]


def test_identifiers_and_secrets_are_in_no_output_or_message(cli, write):
    text = "The desk answers at desk@example.org. The door uses password=hunter22 today. The line is +44 20 7946 0958."
    result = cli("claims", "extract", write(text), "--json")
    bundle = json.loads(result.stdout)
    assert bundle["routing"]["recommended_lane"] == "quarantine"
    assert len(bundle["candidates"]) >= 3
    assert not any(value in result.stdout + result.stderr for value in ("desk@", "hunter22", "7946 0958"))


@pytest.mark.parametrize(
    ("source", "sections", "cause"),
    [
        ({"evidence_substrate_hash": "sha256:" + "0" * 64}, {}, "Name the file with --source"),
        ({"text": "Another text."}, {}, "source.text does not have the hash"),
        ({"encoding": "klingon"}, {}, "not a known encoding"),
        ({}, {"extraction": {"max_candidate": 1}}, "Did you mean 'max_candidates'?"),
        ({}, {"extraction": {"mode": "model_assisted"}}, "Name a model"),
        ({}, {"psa_version": "9"}, "psa_version"),
    ],
)
def test_a_bad_bundle_is_refused_with_its_cause(cli, request_for, source, sections, cause):
    result = cli("claims", "extract", request_for("Ice floats.", source, **sections))
    assert result.exit_code == 2
    assert cause in result.stderr


def reading(**changes):
    claim = {"subject": "the dome", "predicate": "leak", "polarity": "affirm", "modality": "certain"}
    return lambda question: {"claims": [claim | changes]}


def test_a_model_reads_a_sentence_but_cannot_lift_its_denial_or_hedge(tmp_path):
    with ScriptedModel(reading()) as server:
        bundle = extract_text("In winter the dome may not leak.", model=server.model(tmp_path, ask="all"))
    jsonschema.validate(bundle, read_json(ONTOLOGY / "psa-output.schema.json"))
    (candidate,) = bundle["candidates"]
    assert candidate["proposed"]["predicate"]["text"] == "leak"
    assert (candidate["polarity"], candidate["modality"]) == ("deny", "possible")
    assert (bundle["method"]["mode"], bundle["method"]["model_id"]) == ("model_assisted", "openai/scripted")


def test_words_that_a_model_invents_leave_the_local_reading(tmp_path):
    text = "In winter the dome may not leak."
    with ScriptedModel(reading(object="oil")) as server:
        bundle = extract_text(text, model=server.model(tmp_path, ask="all"))
    assert bundle["candidates"] == extract_text(text)["candidates"]


def test_no_part_of_a_text_with_personal_data_reaches_a_model(tmp_path):
    with ScriptedModel(reading()) as server:
        bundle = extract_text("Maria Lindqvist is ill. She left.", model=server.model(tmp_path, ask="all"))
    assert server.requests == []
    assert "model_not_used" in codes(bundle)
