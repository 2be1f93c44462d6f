"""The seven points of PSA 0.1, in order."""

import json
import os
import socket
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import jsonschema
import pytest

from graphsvc.claims import extract_claims, extract_text
from graphsvc.claims.request import PSAInputBundle
from graphsvc.system.files import read_json
from graphsvc.system.resources import ONTOLOGY

REQUEST, PACK, NOTES = (Path("examples/claims", name) for name in ("request.json", "pack.json", "notes.txt"))
AWKWARD = "😀 The café opened in 1932.\r\nThe cre\u0300me is not cold.\r\n"


def test_an_input_bundle_gives_an_output_bundle_and_both_fit_their_schemas():
    schema = read_json(ONTOLOGY / "psa-input.schema.json")
    assert schema == {"$schema": schema["$schema"]} | PSAInputBundle.model_json_schema()
    jsonschema.validate(read_json(REQUEST), schema)
    bundle = extract_claims(REQUEST, packs=[PACK])
    jsonschema.validate(bundle, read_json(ONTOLOGY / "psa-output.schema.json"))
    assert bundle["job_id"] == "observatory"
    assert len(bundle["candidates"]) == 6


@pytest.mark.parametrize("unit", [None, "utf8_byte"])
def test_every_candidate_is_anchored_to_the_hash_and_to_exact_spans(write, unit):
    bundle = extract_claims(write(AWKWARD), offset_unit=unit)
    assert bundle["source"]["evidence_substrate_hash"] == f"sha256:{sha256(AWKWARD.encode()).hexdigest()}"
    assert bundle["offset_unit"] == (unit or "unicode_codepoint")

    def at(selector):
        span = slice(selector["start"], selector["end"])
        return AWKWARD.encode()[span].decode() if unit else AWKWARD[span]

    assert len(bundle["candidates"]) == 2
    for candidate in bundle["candidates"]:
        assert at(candidate["source_selectors"][0]) == candidate["surface_text"]
        for slot in filter(None, [*candidate["proposed"].values(), *candidate["qualifiers"]]):
            assert " ".join(map(at, slot["selectors"])) == slot["text"]


def test_only_candidates_come_out_and_hearsay_is_not_asserted():
    bundle = extract_text("The ministry says that prices fell.")
    assert {candidate["statement_type"] for candidate in bundle["candidates"]} == {"attribution"}
    assert all(candidate["confidence"]["overall"] < 1 for candidate in bundle["candidates"])
    assert bundle["candidates"][1]["attribution"]["text"] == "The ministry"


def test_the_method_is_named_and_another_process_gives_the_same_bytes(cli):
    arguments = ["claims", "extract", str(REQUEST), "--pack", str(PACK), "--json"]
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    there = subprocess.check_output([sys.executable, "-m", "graphsvc", *arguments], env=environment).decode()
    here = cli(*arguments).stdout
    assert [line for line in here.splitlines() if "completed_at" not in line] == [
        line for line in there.splitlines() if "completed_at" not in line
    ]
    method = json.loads(here)["method"]
    assert (method["mode"], method["nondeterminism"]) == ("deterministic", {"declared": True, "notes": "none"})
    assert method["code_hash"].startswith("sha256:")


def test_rival_meanings_and_senses_are_all_kept(write):
    glossary = write("id,label,level,parent_id\nm1,morphology,1,\nm2,morphology,1,\nb,biology,0,\n", "terms.csv")
    bundle = extract_claims(write("Morphology is located in biology."), packs=[PACK], glossary=glossary)
    alternatives = bundle["candidates"][0]["alternatives"]
    meanings = [each["meaning_ref"]["entry_uid"] for each in alternatives["predicate_meanings"]]
    assert meanings == ["uid:pred:located_in", "uid:pred:in_region"]
    assert [each["instance_id"] for each in alternatives["subject_entities"]] == ["m1", "m2"]
    assert [each["resolution"]["propose_new_instance"] for each in bundle["entity_candidates"]] == [True, False]


def test_routing_is_to_a_review_lane():
    assert extract_claims(NOTES)["routing"]["recommended_lane"] == "proposed"
    assert extract_text("Maria Lindqvist owns the mill.")["routing"]["recommended_lane"] == "quarantine"


def test_nothing_is_fetched_for_a_pack_policy_or_scope(request_for, monkeypatch):
    extract_text("The parser is downloaded once.")
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("opened a socket"))
    request = request_for(
        "Ice floats.",
        packs={"meaning_pack_allowlist": ["sha256:" + "0" * 64]},
        lens={"policies": {"safety_policy": "sha256:" + "1" * 64}},
        entity_resolution={"candidate_scopes": ["federated"]},
    )
    codes = [warning["code"] for warning in extract_claims(request)["warnings"]]
    assert codes == ["pack_missing", "policies_not_read", "scope_not_searched"]
