"""New wordings of a prompt, proposed by DSPy from the mistakes that the present one makes."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from graphsvc.errors import InputError
from graphsvc.llm.calls import as_json
from graphsvc.llm.model import Model
from graphsvc.llm.prompt import Example, Prompt, Variant
from graphsvc.llm.provider import load_litellm
from graphsvc.llm.scores import Mistake
from graphsvc.llm.task import Question, Task

_MISTAKES_SHOWN = 8


class Rewrite(BaseModel):
    new_instruction: str


def _check_length(question: Question, answer: Rewrite) -> None:
    longest = len(question["current_instruction"]) + 1000
    if not 0 < len(answer.new_instruction.strip()) <= longest:
        raise ValueError(f"new_instruction must have between 1 and {longest} characters")


REWRITE = Task("optimize/rewrite", Rewrite, _check_length)


def load_dspy() -> Any:
    try:
        import dspy
    except ImportError as error:
        raise InputError(
            "Optimising a prompt needs DSPy. Install graphsvc with its extra: pip install '.[optimize]'"
        ) from error
    load_litellm()  # Before DSPy can import it with its network features on.
    return dspy


def reworded(prompt: Prompt, mistakes: Sequence[Mistake], model: Model) -> Variant | None:
    """GEPA's reflective step. None if the model gave no usable text."""
    dspy = load_dspy()
    from dspy.teleprompt.gepa import InstructionProposer

    def ask(_: object, lm: object, lm_kwargs: object, signature: Any, demos: object, inputs: Question) -> list[Any]:
        [answer] = model.ask(REWRITE, [{"brief": signature.instructions, **inputs}])
        return [{"new_instruction": answer.new_instruction if answer else prompt.instructions}]

    # DSPy's call goes through the model layer, so the limits, the cache and batch files apply to it.
    adapter = type("ThroughModel", (dspy.Adapter,), {"__call__": ask})()
    shown = [_feedback(mistake) for mistake in mistakes[:_MISTAKES_SHOWN]]
    with dspy.context(lm=dspy.LM(model.name, cache=False)):
        proposed = InstructionProposer(adapter=adapter)({"text": prompt.instructions}, {"text": shown}, ["text"])
    if proposed["text"] == prompt.instructions.strip():
        return None
    return Variant(instructions=proposed["text"], examples=prompt.examples)


def with_examples(prompt: Prompt, pool: Sequence[Example], count: int) -> Variant:
    """The same instructions, showing a seeded sample of the pool in a seeded order."""
    dspy = load_dspy()
    trainset = [dspy.Example(question=example.question, answer=example.answer) for example in pool]
    program = dspy.LabeledFewShot(count).compile(dspy.Predict("question -> answer"), trainset=trainset)
    examples = tuple(Example(question=demo.question, answer=demo.answer) for demo in program.demos)
    return Variant(instructions=prompt.instructions, examples=examples)


def _feedback(mistake: Mistake) -> dict[str, str]:
    return {
        "Inputs": as_json(mistake.example.question),
        "Generated Outputs": as_json(mistake.outcome.answer),
        "Feedback": f"{mistake.outcome.fault or 'Wrong'}. The right answer is {as_json(mistake.example.answer)}",
    }
