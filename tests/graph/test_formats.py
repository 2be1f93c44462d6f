"""What each released format stored still opens. `format-N.zip` is a backup of the tests' small campus."""

from pathlib import Path

import graphsvc
from tests.glossary.test_build import labelled


def test_a_format_1_workspace_keeps_its_glossary_decisions_and_iris(workspace):
    graphsvc.restore(Path(__file__).with_name("format-1.zip"), workspace=workspace)
    stored = labelled(graphsvc.load_scheme())
    assert (len(stored), stored["physical cosmology"].id) == (16, "956959692f5e2e16")
    assert graphsvc.undo().label == "databases"
    assert "databases" in labelled(graphsvc.load_scheme())
    rebuilt = labelled(graphsvc.build().scheme)
    assert {label: rebuilt[label].id for label in stored} == {label: concept.id for label, concept in stored.items()}
