"""A model does the whole rubric by itself, in one call for each subject."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from graphsvc.llm import Model, Question, Task
from graphsvc.rubric.seed import Value
from graphsvc.rubric.subjects import Subject


class Direct(BaseModel):
    values: dict[str, Value]


class Reasoned(BaseModel):
    """The working comes first, so that it is written before the values."""

    working: list[str]
    values: dict[str, Value]


def _check(question: Question, answer: Direct | Reasoned) -> None:
    if missing := [name for name in question["wanted"] if name not in answer.values]:
        raise ValueError(f"values lacks {', '.join(missing)}")


DIRECT = Task("rubric/direct", Direct, _check)
STEPWISE = Task("rubric/stepwise", Reasoned, _check)


def baseline_values(
    method: str, rubric: object, subjects: Sequence[Subject], wanted: Sequence[str], model: Model
) -> list[Mapping[str, object]]:
    """Empty for a subject that got no valid answer."""
    questions = [
        {
            "rubric": rubric,
            "subject": {"name": subject.name, **subject.attributes},
            "items": [{"id": item.id, "text": item.text, **item.details} for item in subject.items],
            "wanted": list(wanted),
        }
        for subject in subjects
    ]
    answers = model.ask(DIRECT, questions) if method == "direct" else model.ask(STEPWISE, questions)
    return [answer.values if answer else {} for answer in answers]
