import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphsvc.errors import InputError
from graphsvc.system.tables import format_table, parse_table, read_table

CLEAN = 'label,parent_id\nÁlgebra lineal,1\n"law, public",2\n'


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        "sep=;\nLabel;Parent ID\nÁlgebra lineal;1\n;\nlaw, public;2".encode(),
        "Our subjects\n\nLABEL\tparent_id\t\n Álgebra lineal \t1\t\nlaw, public\t2\t\n".encode(),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "t.csv").write_bytes(saved)
    rows = read_table(tmp_path / "t.csv", ["label"])
    assert [(row["label"], row["parent_id"]) for row in rows] == [("Álgebra lineal", "1"), ("law, public", "2")]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"name,id\nlaw,1\n", "no header row with the columns label"),
        (b"label,id\nlaw, public,1\n", "line 2: more cells"),
        (b'label,id\n"law,1\nart,2\n', "quotation marks"),
        (b"label,Label\nlaw,art\n", "appears twice"),
        (b"PK\x03\x04" + bytes(range(256)), "not a text file"),
    ],
)
def test_a_broken_table_is_refused_with_its_name_and_the_cause(tmp_path, saved, cause):
    (tmp_path / "t.csv").write_bytes(saved)
    with pytest.raises(InputError, match=f"t.csv.*{cause}"):
        read_table(tmp_path / "t.csv", ["label"])


@settings(derandomize=True, deadline=None)
@given(st.text("ab=+-@',;\"é", min_size=1))
def test_written_text_never_starts_a_formula_and_reads_back(label):
    text = format_table(["id", "label"], [[1, label]])
    assert not text.splitlines()[1].removeprefix("1,").removeprefix('"').startswith(("=", "+", "-", "@"))
    assert parse_table(text, ["label"], None)[0]["label"] == label
