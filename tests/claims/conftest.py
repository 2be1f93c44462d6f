import json

import pytest

from graphsvc.claims.reading import content_hash


@pytest.fixture
def write(tmp_path):
    def written(text, name="text.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return written


@pytest.fixture
def request_for(write):
    """An input bundle beside its text."""

    def bundle(text, source=None, **sections):
        write(text)
        source = {"evidence_substrate_hash": content_hash(text.encode())} | (source or {})
        return write(json.dumps({"psa_version": "0.1", "source": source} | sections), "request.json")

    return bundle
