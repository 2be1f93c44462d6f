"""Making calls side by side."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from threading import Event

from graphsvc.llm.calls import Call
from graphsvc.llm.failures import Unavailable
from graphsvc.llm.provider import Provider
from graphsvc.llm.replies import Outcome
from graphsvc.system.progress import tracked


def dispatch(calls: Sequence[Call], provider: Provider) -> Iterator[tuple[Call, list[Outcome] | Unavailable]]:
    """Each reply as it comes. An error that ends the run is raised only after the replies that were paid for."""
    provider.check_price()
    stopped = Event()

    def attempt(call: Call) -> list[Outcome] | Unavailable | None:
        try:
            return provider.send(call, stopped)
        except Unavailable as error:
            return error
        except Exception:
            stopped.set()
            raise

    failure = None
    pool = ThreadPoolExecutor(provider.settings.concurrency)
    try:
        futures = {pool.submit(attempt, call): call for call in calls}
        for future in tracked(as_completed(futures), f"Asking {calls[0].form.prompt.key}", len(calls)):
            if future.exception():
                failure = failure or future.exception()
            elif (reply := future.result()) is not None:
                yield futures[future], reply
    finally:
        stopped.set()
        pool.shutdown(wait=False, cancel_futures=True)
    if failure:
        raise failure
