import errno
import json
import os
from dataclasses import replace
from pathlib import Path

import pytest

from graphsvc.errors import GraphsvcError
from graphsvc.publish.scheme import Label
from graphsvc.publish.verification import verify_release
from tests.publish.samples import COUNTS, DOUBTS, HOSTILE, SMALL, changed, release

FILES = ["glossary.ttl", "report.html", "manifest.sig", "manifest.json"]
LATER = changed(SMALL, "optics", label=Label("photonics"))


def state(folder):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns, path.read_bytes()) for path in folder.iterdir()}


def test_the_manifest_records_the_run_the_counters_and_a_sample_of_evidence(tmp_path):
    run = {"settings": {"min_institutions": 2}, "complete": True}
    manifest = json.loads((release(tmp_path, run=run) / "manifest.json").read_bytes())
    assert manifest["run"] == run
    assert manifest["glossary"]["concepts_by_level"] == [2, 2, 2, 1]
    assert manifest["counters"][0]["dropped"] == {"menu": 12, "not a field": 30}
    assert manifest["sampled_evidence"][0]["text"] == "Research in science"


def test_no_file_holds_a_secret_or_a_folder_of_this_machine(tmp_path):
    model = {"api_key": "hunter2", "api_base": "https://ada:hunter2@llm.example/v1", "input_tokens": 7}
    inputs = {"/home/ada/a/pages": "01", "/home/ada/b/pages": "02"}
    doubts = [replace(DOUBTS[0], quote="Lasers (https://ada:hunter2@example.edu/)")]
    out = release(
        tmp_path, HOSTILE, doubts=doubts, run={"model": model, "inputs": inputs, "reference": [tmp_path / "terms.csv"]}
    )
    everything = b"".join(path.read_bytes() for path in out.iterdir())
    assert [secret for secret in ("hunter2", "/ada", "\\ada", tmp_path.name) if secret.encode() in everything] == []
    assert json.loads((out / "manifest.json").read_bytes())["run"] == {
        "inputs": {"pages": "01", "pages (1)": "02"},
        "model": {"api_base": "https://llm.example/v1", "input_tokens": 7},
        "reference": ["terms.csv"],
    }


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_its_owner_reads_the_signing_key(tmp_path):
    release(tmp_path)
    assert (tmp_path / "workspace/keys/signing-key.pem").stat().st_mode & 0o077 == 0


def test_a_release_that_differs_only_in_times_writes_nothing(tmp_path):
    before = state(release(tmp_path, run={"finished_at": "Monday", "seconds": 3}))
    slower = [replace(count, seconds=99) for count in COUNTS]
    assert state(release(tmp_path, counts=slower, run={"finished_at": "Friday", "seconds": 4})) == before


def test_a_changed_setting_or_a_damaged_file_is_written_again(tmp_path):
    before = state(release(tmp_path, run={"settings": {"max_seconds": 1}}))
    out = release(tmp_path, run={"settings": {"max_seconds": 2}})
    assert state(out) != before
    (out / "report.html").write_text("damaged")
    (out / ".report.html.0000.partial").write_text("left by a killed build")
    verification = verify_release(release(tmp_path, run={"settings": {"max_seconds": 2}}))
    assert (verification.faults, verification.unlisted) == ((), ())


@pytest.mark.parametrize("files_that_fit", range(len(FILES)))
def test_a_full_disk_leaves_the_earlier_release_whole(tmp_path, monkeypatch, files_that_fit):
    before = state(release(tmp_path))
    synced = []

    def fsync(descriptor):
        if len(synced) >= files_that_fit:
            raise OSError(errno.ENOSPC, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(GraphsvcError, match="No space left"):
        release(tmp_path, LATER)
    assert state(tmp_path / "out") == before


def test_the_manifest_takes_its_place_last(tmp_path, monkeypatch):
    release(tmp_path)
    order = []
    monkeypatch.setattr(Path, "replace", lambda _, target: order.append(target.name))
    release(tmp_path, LATER)
    assert order == FILES


@pytest.mark.parametrize("name", FILES)
def test_verify_finds_a_changed_added_or_missing_byte_in_any_file(tmp_path, name):
    path = release(tmp_path) / name
    whole = path.read_bytes()
    places = range(0, len(whole), max(1, len(whole) // 100))
    flipped = [whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :] for place in places]
    for damaged in (*flipped, whole + b"\n", whole[:-1], b""):
        path.write_bytes(damaged)
        assert name in verify_release(path.parent).faults[0]
    path.unlink()
    assert verify_release(path.parent).faults == (f"{name} is missing",)


def test_only_the_publishers_key_tells_a_forgery_and_verify_says_so(tmp_path, cli):
    genuine, forged = release(tmp_path / "publisher"), release(tmp_path / "forger", LATER)
    key = tmp_path / "publisher/workspace/keys/public-key.pem"
    (genuine / "notes.txt").write_text("")
    assert "not forgery" in cli("verify", forged).stdout
    assert cli("verify", forged, "--public-key", key).exit_code == 1
    result = cli("verify", genuine, "--public-key", key)
    assert result.exit_code == 0
    assert "Signed by the key that you gave" in result.stdout
    assert "not checked: notes.txt" in result.stdout


def test_verify_refuses_a_folder_that_is_no_release_and_a_file_that_is_no_public_key(tmp_path, cli):
    out = release(tmp_path)
    no_release, no_key = cli("verify", tmp_path), cli("verify", out, "--public-key", out / "glossary.ttl")
    assert (no_release.exit_code, no_key.exit_code) == (2, 2)
    assert "has no manifest.json" in no_release.stderr
    assert "not an Ed25519 public key" in no_key.stderr
