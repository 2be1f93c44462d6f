"""What a run asks of its models, and limits on that which hold however many calls are under way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from threading import Condition

from graphsvc.errors import BudgetError
from graphsvc.llm.settings import ModelSettings


@dataclass
class Spending:
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # US dollars. None once a model with no known price is called.

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def add(self, other: "Spending") -> None:
        self.calls += other.calls
        self.input_tokens += other.input_tokens
        self.output_tokens += other.output_tokens
        self.cost = None if self.cost is None or other.cost is None else self.cost + other.cost

    def describe(self) -> str:
        cost = "cost unknown (no listed price)" if self.cost is None else f"${self.cost:.4f}"
        return f"{self.calls:,} calls, {self.tokens:,} tokens, {cost}"


def total(parts: Iterable[Spending]) -> Spending:
    whole = Spending()
    for part in parts:
        whole.add(part)
    return whole


@dataclass(frozen=True)
class PromptUse:
    model: str
    version: int
    variant: str
    hash: str


@dataclass
class Usage(Spending):
    """The counts are of distinct questions, without the controls. `dataclasses.asdict` gives plain JSON."""

    answered: int = 0
    cached: int = 0
    quarantined: int = 0
    postponed: int = 0  # Left open by a dry run, or for a batch file.
    disbelieved: int = 0  # Of tasks whose controls the model failed.
    failed_controls: list[str] = field(default_factory=list)
    prompts: dict[str, PromptUse] = field(default_factory=dict)


class Budget:
    """A call starts only if the most that it can spend fits beside the most that the running ones can."""

    def __init__(self, limits: ModelSettings, spent: Spending) -> None:
        self._limits = limits
        self._spent = spent
        self._running: list[Spending] = []
        self._changed = Condition()

    def reserve(self, most: Spending) -> None:
        """Waits for room, which running calls free when they cost less than they might."""
        with self._changed:
            while limit := self._exceeded(most):
                if not self._running:
                    raise BudgetError(
                        f"The next call could pass {limit}, after {self._spent.describe()}. "
                        "The answers so far are kept: run the command again to go on, with a higher limit if need be."
                    )
                self._changed.wait()
            self._running.append(most)

    def settle(self, most: Spending, bill: Spending) -> None:
        with self._changed:
            self._running.remove(most)
            self._spent.add(bill)
            self._changed.notify_all()

    def _exceeded(self, most: Spending) -> str | None:
        whole = total((self._spent, *self._running, most))
        for option, amount, limit in (
            ("--max-calls", whole.calls, self._limits.max_calls),
            ("--max-tokens", whole.tokens, self._limits.max_tokens),
            ("--max-cost", whole.cost, self._limits.max_cost),
        ):
            if limit is not None and (amount is None or amount > limit):
                return f"{option} {limit}"
        return None
