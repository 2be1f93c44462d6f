"""Typed questions to a language model: prompts by key, litellm, the cache, the budget and the optimiser."""

from graphsvc.llm.model import Model
from graphsvc.llm.task import Question, Task

__all__ = ["Model", "Question", "Task"]
