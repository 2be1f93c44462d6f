"""Limits on calls, tokens and cost that hold however many calls are under way."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import Condition

from graphsvc.errors import BudgetError
from graphsvc.llm.settings import ModelSettings
from graphsvc.llm.usage import Spending


class Budget:
    """A call starts only if the most that it can spend fits beside the most that the running ones can."""

    def __init__(self, limits: ModelSettings, spent: Spending) -> None:
        self._limits = limits
        self._spent = spent
        self._running: list[Spending] = []
        self._changed = Condition()

    @contextmanager
    def reserved(self, most: Spending) -> Iterator[Spending]:
        """Yields the bill, which stands at `most` unless the caller learns better."""
        with self._changed:
            while limit := self._exceeded(most):
                if not self._running:
                    raise BudgetError(
                        f"The next call could pass {limit}, after {self._spent.describe()}. "
                        "The answers so far are kept: run the command again to go on, with a higher limit if need be."
                    )
                self._changed.wait()
            self._running.append(most)
        bill = replace(most)
        try:
            yield bill
        finally:
            with self._changed:
                self._running.remove(most)
                self._spent.add(bill)
                self._changed.notify_all()

    def _exceeded(self, most: Spending) -> str | None:
        total = Spending()
        for part in (self._spent, *self._running, most):
            total.add(part)
        for option, amount, limit in (
            ("--max-calls", total.calls, self._limits.max_calls),
            ("--max-tokens", total.tokens, self._limits.max_tokens),
            ("--max-cost", total.cost, self._limits.max_cost),
        ):
            if limit is not None and (amount is None or amount > limit):
                return f"{option} {limit}"
        return None
