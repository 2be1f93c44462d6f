import pytest

from graphsvc.language.entailment import LARGE, infer

NINE = "The archive opens at nine."
# From transformers on PyTorch, with the published weights: entailment, neutral, contradiction.
REFERENCE = {
    (NINE, "The archive is open in the morning."): (0.972, 0.026, 0.001),
    (NINE, "The archive never opens."): (0.000, 0.000, 1.000),
    (NINE, "The archive holds maps of the café’s street."): (0.000, 0.999, 0.001),
    ("The valve may leak.", "The valve leaks."): (0.031, 0.605, 0.364),
    # Its tokens are far enough apart to share buckets.
    (NINE + " It holds old maps of the town and of the farms around it." * 20, "The archive opens before noon."): (
        0.996,
        0.002,
        0.002,
    ),
}


def test_the_answers_are_those_of_the_reference_implementation():
    for pair, inference in infer(REFERENCE).items():
        assert inference == pytest.approx(REFERENCE[pair], abs=0.05)


def test_the_large_model_answers_as_its_reference_implementation_does():
    reference = [(0.990, 0.009, 0.001), (0, 0, 1), (0, 0.999, 0.001), (0.003, 0.996, 0), (0.995, 0.005, 0.001)]
    for inference, expected in zip(infer(REFERENCE, LARGE).values(), reference, strict=True):
        assert inference == pytest.approx(expected, abs=0.02)


def test_an_answer_does_not_depend_on_the_other_pairs():
    assert infer(REFERENCE) == {pair: infer([pair])[pair] for pair in REFERENCE}


def test_a_pair_too_long_to_read_whole_is_left_open():
    text = "The valve leaks, " * 200
    assert infer([(text, text + "they wrongly say.")]).popitem()[1].neutral == 1


def test_the_models_own_marks_in_a_text_are_unknown_words():
    marked, unknown = infer((f"The valve may leak. {mark} It is old.", NINE) for mark in ("[SEP]", "[CLS]")).values()
    assert marked == unknown
