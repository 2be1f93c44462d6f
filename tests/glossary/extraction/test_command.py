import json

from click.testing import CliRunner

from graphsvc.cli import cli
from graphsvc.glossary.extraction import extract_pages
from tests.glossary.extraction.pages import links, page


def run(tmp_path, files, *options):
    (tmp_path / "halden.edu").mkdir()
    for name, body in files.items():
        (tmp_path / "halden.edu" / name).write_bytes(body)
    return CliRunner().invoke(cli, ["extract", str(tmp_path), *options])


def test_extract_prints_each_term_of_a_page_once(tmp_path):
    html = b"<h1>College of Science</h1><p>Department of Physics<p>Department of Physics"
    terms = [json.loads(line) for line in run(tmp_path, {"a.html": html}, "--json").stdout.splitlines()]
    assert [(term["file"], term["label"], term["surface"], term["level"], term["parent"]) for term in terms] == [
        ("halden.edu/a.html", "science", "College of Science", 0, None),
        ("halden.edu/a.html", "physics", "Department of Physics", 1, "science"),
    ]


def test_a_bad_page_is_named_and_the_rest_are_read(tmp_path):
    result = run(tmp_path, {"a.html": b"<h1>College of Science", "b.html": b"\0\1\2"})
    assert result.stdout.splitlines()[1].split()[:3] == ["halden.edu/a.html", "0", "science"]
    assert "halden.edu/b.html is set aside: binary" in result.stderr


def test_no_readable_page_is_bad_input(tmp_path):
    result = run(tmp_path, {"a.html": b"\0\1\2"})
    assert (result.exit_code, "No page could be read (1 binary)" in result.stderr) == (2, True)


def test_a_pages_result_does_not_depend_on_the_other_pages_or_the_workers():
    names = ["Optics", "Soil Chemistry", "Finance", "Mara Quill", "Department of Music"]
    pages = [page(f"<h2>Research {n}</h2>" + links(*names[n % 5 :])) for n in range(300)]
    assert list(extract_pages(pages, workers=2)) == list(extract_pages(pages[::-1], workers=1))[::-1]
