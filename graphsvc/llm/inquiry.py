"""One list of questions on its way through the cache, the controls, the calls and the repairs."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import groupby
from threading import Event

from graphsvc.llm.calls import Call, Form, Item, packed
from graphsvc.llm.controls import Controls
from graphsvc.llm.provider import Provider, Unavailable
from graphsvc.llm.replies import Outcome
from graphsvc.llm.store import Store
from graphsvc.llm.task import Question
from graphsvc.system.ids import content_id
from graphsvc.system.progress import tracked

TRIES = 3
_WITNESSED_FROM = 5  # Questions in a call.


class Inquiry:
    def __init__(self, form: Form, provider: Provider, cache: Store, questions: Sequence[Question]) -> None:
        self.form, self.provider, self._cache = form, provider, cache
        items = [self._item(question) for question in questions]
        self.keys = [item.key for item in items]
        known = [(self._item(control.question), control.answer) for control in form.prompt.controls]
        self.controls = Controls(
            {item.key: item for item, _ in known}, {item.key: answer for item, answer in known}, form.prompt.graded
        )
        self.given: dict[str, object] = {}
        self.open = {item.key: item for item in items} | dict(self.controls.items)
        for key, answer in cache.get(self.open).items():
            if not self.fault(self.open[key], Outcome(answer)):
                self.given[key] = answer
                del self.open[key]

    def fault(self, item: Item, outcome: Outcome) -> str:
        if not outcome.fault:
            try:
                self.form.task.validated(item.question, outcome.answer)
            except ValueError as error:
                return str(error) or "the answer is not valid"
        return outcome.fault

    def take(self, replies: Iterable[tuple[str, Outcome, int]], keep: bool = True) -> None:
        """A valid answer closes its question. Any other leaves a hint for the next try."""
        valid = {}
        for key, outcome, tries in replies:
            if fault := self.fault(self.open[key], outcome):
                self.open[key] = replace(self.open[key], tries=tries, fault=fault)
            else:
                valid[key] = outcome.answer
                del self.open[key]
        self.given |= valid
        if keep:
            self._cache.put(valid)

    def next_calls(self) -> list[Call]:
        """Controls come first, among real questions. Each try has smaller calls, and the last has one question."""
        due = [item for item in self.open.values() if item.tries < TRIES]
        if self.controls.passed(self.given):
            due = [item for item in due if item.key in self._asked_keys]
        due.sort(key=lambda item: (item.tries, item.key not in self.controls.items, item.key))
        per_call = self.form.prompt.per_call
        sizes = (per_call, max(per_call // 4, 1), 1)
        return [
            self._call(group)
            for tries, items in groupby(due, lambda item: item.tries)
            for group in packed(items, sizes[tries], self.provider.settings.call_bytes)
        ]

    def run(self) -> None:
        """A model is asked no more than its controls until it has passed them."""
        while not self.controls.failed(self.given):
            calls = self.next_calls()
            if not self.controls.passed(self.given):
                calls = [call for call in calls if any(item.key in self.controls.items for item in call.items)]
            if not calls:
                return
            self.send(calls, self._take_reply)

    def send(self, calls: Sequence[Call], take: Callable[[Call, list[Outcome]], None]) -> None:
        """Whatever stops the run, the replies that were paid for are taken first."""
        self.provider.prepare()
        with closing(self._replies(calls)) as replies:
            for call, reply in tracked(replies, f"Asking {self.form.prompt.key}", len(calls)):
                if isinstance(reply, Unavailable):
                    self.take((item.key, Outcome(fault=str(reply)), TRIES) for item in self._still_open(call))
                else:
                    take(call, reply)

    def _replies(self, calls: Sequence[Call]):
        from concurrent.futures import as_completed

        stopped = Event()

        def attempt(call: Call) -> list[Outcome] | Exception:
            try:
                return self.provider.send(call, stopped)
            except Unavailable as error:
                return error
            except Exception as error:
                stopped.set()
                return error

        failure = None
        pool = ThreadPoolExecutor(self.provider.settings.concurrency)
        try:
            futures = {pool.submit(attempt, call): call for call in calls}
            for future in as_completed(futures):
                reply = future.result()
                if isinstance(reply, list | Unavailable):
                    yield futures[future], reply
                elif not isinstance(reply, InterruptedError):
                    failure = failure or reply
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)
        if failure:
            raise failure

    def _take_reply(self, call: Call, reply: list[Outcome]) -> None:
        pairs = list(zip(call.items, reply, strict=True))
        astray = any(
            item.key in self.given and not outcome.fault and not self.controls.is_right(item.key, outcome.answer)
            for item, outcome in pairs
        )
        doubt = Outcome(fault="the reply got a control question wrong")
        self.take(
            (item.key, doubt if astray else outcome, item.tries + 1) for item, outcome in pairs if item.key in self.open
        )

    def _still_open(self, call: Call) -> list[Item]:
        return [item for item in call.items if item.key in self.open]

    @property
    def _asked_keys(self) -> set[str]:
        if not hasattr(self, "_asked"):
            self._asked = set(self.keys)
        return self._asked

    def _call(self, group: list[Item]) -> Call:
        if len(group) >= _WITNESSED_FROM and self.controls.passed(self.given):
            group = group + self.controls.witnesses(self.given, turn=int(group[0].key, 16))
        return Call(self.form, sorted(group, key=lambda item: item.key))

    def _item(self, question: Question) -> Item:
        endpoint = self.provider.endpoint
        return Item(content_id(endpoint.name, endpoint.api_base, self.form.hash, dict(question)), question)
