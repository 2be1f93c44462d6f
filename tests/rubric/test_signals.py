import pytest

from graphsvc.rubric.fields import field_of
from graphsvc.rubric.local import read_fields
from graphsvc.rubric.seed import FieldDefinition


def field(name, values=(), kind="enum", description="", **rules):
    return field_of(
        name, FieldDefinition(type=kind, description=description, values=list(values), extraction_rules=rules)
    )


def values(text, *fields):
    return [reading.value for reading in read_fields([text], fields)[0].values()]


HARM = field(
    "HARM", ["none", "mild", "severe"], signals_for_mild=["rash", "stomach ache"], signals_for_severe=["EpiPen"]
)
OPINION = ["positive", "negative", "unknown"]
SCREEN = field("SCREEN", OPINION, about=["display"], signals_for_positive=["sharp"], signals_for_negative=["dim"])
BATTERY = field("BATTERY", OPINION, signals_for_positive=["lasts all day"], signals_for_negative=["drains"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She got rashes.", "mild"),
        ("A rash, then the epipen.", "severe"),
        ("I didn’t have to use my EpiPen.", "none"),
        ("No swelling, rash or EpiPen.", "none"),
        ("No EpiPen, but a rash.", "mild"),
        ("Not only a rash.", "mild"),
        ("No nuts, just a rash.", "mild"),
        ("They took out the trash.", "none"),
        ("", "none"),
    ],
)
def test_a_choice_follows_signals_that_are_not_negated(text, expected):
    assert values(text, HARM) == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The display is sharp but the battery is awful.", ["positive", "negative"]),
        ("The screen is not good.", ["negative", "unknown"]),
        ("Wonderful screen and battery.", ["positive", "positive"]),
        ("It drains in an hour.", ["unknown", "negative"]),
    ],
)
def test_an_opinion_goes_to_the_topic_of_its_clause(text, expected):
    assert values(text, SCREEN, BATTERY) == expected


def test_blame_of_something_else_is_no_opinion_of_the_topic():
    assert "negative" not in values("Delivery was terrible.", SCREEN, BATTERY)


def test_a_field_without_a_topic_hears_the_whole_text():
    assert values("Delivery was terrible.", field("SENTIMENT", OPINION)) == ["negative"]


@pytest.mark.parametrize(
    ("signal", "text", "expected"),
    [
        ("skid", "The van skidded.", True),
        ("steal", "A bike was stolen.", True),
        ("break down", "It broke down twice.", True),
        ("not locked", "The door wasn’t locked.", True),
        ("not locked", "The door was never even locked.", True),
        ("no permit", "They dug without a permit.", True),
        ("not locked", "The door was locked.", False),
        ("steal", "Nothing was stolen.", False),
    ],
)
def test_a_signal_matches_in_any_inflection_and_may_speak_of_something_missing(signal, text, expected, monkeypatch):
    monkeypatch.setattr("graphsvc.language.entailment._model", None)  # Signals alone need no model.
    assert values(text, field("EVENT", kind="boolean", signals_for_true=[signal])) == [expected]


BURN = {"signals_for_minor": ["blister"], "signals_for_serious": ["hospital", "ambulance"]}
LEVELS = ["none", "minor", "serious"]


@pytest.mark.parametrize("description", ["", "minor: someone had a small burn. serious: someone was badly burnt."])
def test_a_signal_in_another_sense_does_not_decide(description):
    injury = field("INJURY", LEVELS, description=description, **BURN)
    assert values("We baked the bread order for the hospital.", injury) in (["none"], [None])
    assert values("The cook was scalded badly and went to hospital by ambulance.", injury) == ["serious"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The ladder had no safety label on it.", True),
        ("The ladder was labelled correctly.", False),
        ("Lunch is at one.", False),
    ],
)
def test_a_description_is_enough_and_may_speak_of_something_missing(text, expected):
    assert values(text, field("UNLABELLED", kind="boolean", description="The equipment has no label.")) == [expected]


def test_what_matters_is_found_at_the_end_of_a_long_text():
    text = "The meeting went through the minutes and the accounts. " * 300 + "The roof is leaking."
    assert values(text, field("LEAK", kind="boolean", description="The roof leaks.")) == [True]


def test_a_text_in_another_language_is_read_by_its_signals_or_withheld():
    leak = field("LEAK", kind="boolean", description="The roof leaks.", signals_for_true=["undicht"])
    opening = "Die Halle ist alt und die Tür ist neu, aber das ist nicht das Problem, und mit dem Dach ist es so:"
    assert values(f"{opening} Es ist undicht.", leak) == [True]
    assert values(f"{opening} Es tropft.", leak) == [None]


def test_with_no_default_a_text_that_shows_no_value_is_withheld():
    [read] = read_fields(["Lunch is at one."], [field("SIZE", ["small", "large"], signals_for_small=["tiny"])])
    assert (read["SIZE"].value, read["SIZE"].candidates) == (None, ("small", "large"))


def test_a_number_is_the_one_beside_its_signal():
    fields = field("N", kind="integer", signals=["patients"]), field("COLD", kind="number", signals=["degrees"])
    assert values("In 2020 we treated 1,200 patients at -4.5 degrees.", *fields) == [1200, -4.5]


def test_without_a_signal_or_a_default_there_is_no_value():
    assert values("Nothing to tell.", field("N", kind="integer", signals=["patients"])) == [None]
