"""What must hold for every shipped prompt."""

from collections import Counter

import pytest

from graphsvc.llm.evaluation import form_of
from graphsvc.llm.examples import SPLITS, shipped_examples
from graphsvc.llm.grading import agrees
from graphsvc.llm.prompt import prompt_keys, shipped_prompt


@pytest.mark.parametrize("key", [key for key in prompt_keys() if shipped_prompt(key).task])
def test_every_answer_that_a_prompt_ships_passes_its_tasks_check(key):
    prompt = shipped_prompt(key)
    task = form_of(prompt).task
    assert task.key == key
    for example in (*prompt.examples, *prompt.controls, *shipped_examples(key)):
        assert task.fault(example.question, example.answer) == "", example.question


# A rewritten prompt needs no controls, because it is scored before it is used.
@pytest.mark.parametrize("key", sorted(set(prompt_keys()) - {"optimize/rewrite"}))
def test_controls_are_not_shown_as_examples_and_one_answer_does_not_fit_them_all(key):
    prompt = shipped_prompt(key)
    assert prompt.controls
    assert not [control for control in prompt.controls if control.question in [e.question for e in prompt.examples]]
    if prompt.graded and prompt.per_call > 1:
        for fixed in prompt.controls:
            wrong = sum(not agrees(fixed.answer, control.answer, prompt.graded) for control in prompt.controls)
            assert wrong > len(prompt.controls) // 6


@pytest.mark.parametrize("key", ["glossary/single_token", "glossary/entailment"])
def test_each_split_has_an_equal_share_of_every_level_and_verdict(key):
    strata = Counter((case.split, case.question["level"], case.answer["pass"]) for case in shipped_examples(key))
    assert (len(strata), len(set(strata.values()))) == (len(SPLITS) * 4 * 2, 1)
