import pytest

from graphsvc.rubric.fields import field_of
from graphsvc.rubric.seed import FieldDefinition
from graphsvc.rubric.signals import read_signals


def field(name, values=(), kind="enum", **rules):
    return field_of(name, FieldDefinition(type=kind, values=list(values), extraction_rules=rules))


def values(text, *fields):
    return [reading.value for reading in read_signals([text], fields)[0].values()]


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
        ("My stomach hurt.", "mild"),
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
        ("Delivery was terrible.", ["unknown", "unknown"]),
    ],
)
def test_an_opinion_goes_to_the_topic_of_its_clause(text, expected):
    assert values(text, SCREEN, BATTERY) == expected


def test_a_field_without_a_topic_hears_the_whole_text():
    assert values("Delivery was terrible.", field("SENTIMENT", OPINION)) == ["negative"]


def test_a_general_word_counts_for_the_one_field_that_lists_it():
    assert values("Superb!", field("FIT", OPINION, signals_for_positive=["superb"]), BATTERY) == ["positive", "unknown"]


def test_a_field_with_values_beyond_good_and_bad_hears_only_its_signals():
    care = field("CARE", [*OPINION, "betrayal"], signals_for_negative=["ignored my allergy"])
    assert values("A terrible allergy.", care) == ["unknown"]


def test_a_number_is_the_one_beside_its_signal():
    fields = field("N", kind="integer", signals=["patients"]), field("COLD", kind="number", signals=["degrees"])
    assert values("In 2020 we treated 1,200 patients at -4.5 degrees.", *fields) == [1200, -4.5]


def test_without_a_signal_or_a_default_there_is_no_value():
    assert values("Nothing to tell.", field("N", kind="integer", signals=["patients"])) == [None]
