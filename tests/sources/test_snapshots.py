import hashlib

import pytest

from graphsvc.sources.snapshots import MissingSnapshotError, Snapshots

BODY = b"<h1>Physics</h1>" * 50


def test_a_body_is_written_once_under_its_hash(tmp_path):
    snapshots = Snapshots(tmp_path)
    assert snapshots.put(BODY) == hashlib.sha256(BODY).hexdigest()
    [file] = tmp_path.glob("snapshots/*/*")
    before = file.stat()
    assert snapshots.get(snapshots.put(BODY)) == BODY
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("tear", [lambda data: b"", lambda data: data[:12], lambda data: bytes(len(data))])
def test_a_torn_snapshot_is_noticed_and_healed(tmp_path, tear):
    snapshots = Snapshots(tmp_path)
    sha256 = snapshots.put(BODY)
    [file] = tmp_path.glob("snapshots/*/*")
    file.write_bytes(tear(file.read_bytes()))
    with pytest.raises(MissingSnapshotError):
        snapshots.get(sha256)
    snapshots.put(BODY)
    assert snapshots.get(sha256) == BODY


def test_only_the_named_snapshots_are_kept(tmp_path):
    snapshots = Snapshots(tmp_path)
    kept, dropped = snapshots.put(b"a"), snapshots.put(b"b")
    assert snapshots.keep_only([kept]) == 1
    assert snapshots.holds(kept) and not snapshots.holds(dropped)


def test_one_changed_byte_anywhere_in_a_snapshot_is_healed(tmp_path):
    snapshots = Snapshots(tmp_path)
    snapshots.put(BODY)
    [file] = tmp_path.glob("snapshots/*/*")
    whole = file.read_bytes()
    for place in range(len(whole)):
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        snapshots.put(BODY)
        assert file.read_bytes() == whole


def test_a_snapshot_that_holds_another_page_is_healed(tmp_path):
    snapshots = Snapshots(tmp_path)
    hashes = [snapshots.put(BODY), snapshots.put(b"other")]
    file, other = (next(tmp_path.glob(f"snapshots/*/{sha256}.zst")) for sha256 in hashes)
    other.replace(file)
    assert snapshots.get(snapshots.put(BODY)) == BODY
