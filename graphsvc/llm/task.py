"""A kind of question, and what makes an answer to it valid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from graphsvc.system.validation import describe

Question = Mapping[str, Any]
Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Task(Generic[Answer]):
    """`key` names `prompts/KEY.toml`, and `answer` is the shape of the answer to one question.

    `check` raises ValueError with a hint that tells the model what to mend. It also sees the prompt's
    control questions, so it may rely on nothing but its two arguments.
    """

    key: str
    answer: type[Answer]
    check: Callable[[Question, Answer], None] | None = None

    def validated(self, question: Question, given: object) -> Answer:
        try:
            answer = self.answer.model_validate(given)
        except ValidationError as error:
            raise ValueError(describe(error)) from error
        if self.check:
            self.check(question, answer)
        return answer

    def fault(self, question: Question, given: object) -> str:
        """Why this is no valid answer, or nothing if it is one."""
        try:
            self.validated(question, given)
        except ValueError as error:
            return str(error) or "the answer is not valid"
        return ""
