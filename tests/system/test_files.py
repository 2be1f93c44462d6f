import pytest

from graphsvc.errors import InputError
from graphsvc.system.files import read_jsonl


def test_a_number_too_long_to_read_is_refused_with_its_place(tmp_path):
    path = tmp_path / "items.jsonl"
    path.write_text('{"id": 1}\n{"id": ' + "7" * 5_000 + "}\n")
    with pytest.raises(InputError, match=r"items.jsonl, line 2: .*number"):
        list(read_jsonl(path))
