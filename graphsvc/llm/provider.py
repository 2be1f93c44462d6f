"""One model behind litellm: its price, and sending it a call until the call gets through."""

import logging
import os
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from threading import Event
from typing import Any

from graphsvc.errors import InputError
from graphsvc.llm.budget import Budget
from graphsvc.llm.calls import Call
from graphsvc.llm.failures import Unavailable, diagnosis
from graphsvc.llm.replies import Outcome, outcomes
from graphsvc.llm.secrets import error_text
from graphsvc.llm.settings import Endpoint, ModelSettings, Price
from graphsvc.llm.usage import Spending

_SENDINGS = 6
_LONGEST_WAIT = 120
_REASONING_TOKENS = 8000
_HOPELESS_AFTER = 8  # Calls in a row with no reply.
_NO_SCHEMAS = re.compile(r"response_format|schema|grammar", re.I)


@cache
def load_litellm() -> Any:
    """litellm, set to reach nothing but the model."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # Otherwise it loads any .env file that it finds.
    import litellm

    litellm.telemetry = False  # Only older versions have any.
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").disabled = True  # It would print providers' errors, keys and all.
    return litellm


@dataclass
class Provider:
    endpoint: Endpoint
    settings: ModelSettings
    budget: Budget
    _refused_schemas: set[str] = field(default_factory=set, init=False)  # By task key.
    _has_replied: bool = field(default=False, init=False)
    _unreplied: int = field(default=0, init=False)

    @cached_property
    def listing(self) -> dict[str, Any]:
        """From the table that litellm ships; its look-up functions may ask a server."""
        table, name = load_litellm().model_cost, self.endpoint.name
        bare = table.get(name.partition("/")[2], {})
        return dict(table.get(name) or (bare if self.endpoint.provider in bare.get("litellm_provider", "") else {}))

    @cached_property
    def price(self) -> Price | None:
        if stated := self.settings.prices.get(self.endpoint.name):
            return stated
        rates = {side: self.listing.get(f"{side}_cost_per_token") for side in ("input", "output")}
        return None if None in rates.values() else Price(**{side: 1e6 * (rate or 0) for side, rate in rates.items()})

    def spending(self, input_tokens: int, output_tokens: int) -> Spending:
        cost = self.price.of(input_tokens, output_tokens) if self.price else None
        return Spending(1, input_tokens, output_tokens, cost)

    def check_price(self) -> None:
        if self.price is None and self.settings.max_cost is not None:
            raise InputError(
                f"--max-cost needs a price, and {self.endpoint.name} has no listed one. Use --max-tokens or "
                f'--max-calls, or add "{self.endpoint.name}" = {{ input = 1.0, output = 4.0 }} '
                "(US dollars for a million tokens) under [model.prices] in the workspace's settings.toml."
            )

    def send(self, call: Call, stopped: Event) -> list[Outcome] | None:
        """None if the run stopped first. Raises Unavailable when waiting did not help."""
        import tenacity

        if self._unreplied >= _HOPELESS_AFTER:
            raise Unavailable(f"not asked, since {_HOPELESS_AFTER} calls in a row got no reply")
        first = self.settings.backoff
        growing = tenacity.wait_exponential(first, _LONGEST_WAIT) + tenacity.wait_random(0, first)

        def wait(state: Any) -> float:
            return float(max(growing(state), state.outcome.exception().retry_after))

        def sleep(seconds: float) -> None:
            stopped.wait(seconds)

        def worth_waiting(error: BaseException) -> bool:
            return isinstance(error, Unavailable) and error.retry_after <= _LONGEST_WAIT

        stop = tenacity.stop_after_attempt(_SENDINGS)
        retrying = tenacity.Retrying(sleep, stop, wait, tenacity.retry_if_exception(worth_waiting), reraise=True)
        try:
            return retrying(lambda: None if stopped.is_set() else self._send_once(call))
        except Unavailable:
            self._unreplied += 1
            raise

    def _send_once(self, call: Call) -> list[Outcome]:
        room = call.most_output_tokens + (_REASONING_TOKENS if self.listing.get("supports_reasoning") else 0)
        room = min(room, self.listing.get("max_output_tokens") or room)
        # A call that times out, or whose reply states no usage, is charged the most that it could cost.
        bill = most = self.spending(call.most_input_tokens, room)
        self.budget.reserve(most)
        key = call.form.prompt.key
        with_schema = key not in self._refused_schemas
        try:
            completion = self._complete(call, room, with_schema)
        except load_litellm().Timeout:
            self._unreplied += 1
            return [Outcome(fault="the call timed out", replied=False)] * len(call.items)
        except Exception as error:  # litellm's errors share no base class of their own.
            bill = self.spending(0, 0)
            cause = error_text(error)
            if with_schema and _NO_SCHEMAS.search(cause):
                self._refused_schemas.add(key)  # The prompt states the schema too.
                raise Unavailable(cause) from None
            if failure := diagnosis(error, self.endpoint.name, self._has_replied):
                raise failure from None
            return [Outcome(fault=f"the provider rejected the call ({cause})", replied=False)] * len(call.items)
        else:
            self._has_replied, self._unreplied = True, 0
            if (used := completion.get("usage") or {}).get("prompt_tokens"):
                bill = self.spending(used["prompt_tokens"], used["completion_tokens"])
            return outcomes(completion, len(call.items))
        finally:
            self.budget.settle(most, bill)

    def _complete(self, call: Call, room: int, with_schema: bool) -> dict[str, Any]:
        body = {part: value for part, value in call.body.items() if with_schema or part != "response_format"}
        if self.endpoint.api_base:
            body["api_base"] = self.endpoint.api_base
            if self.endpoint.provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
                body["api_key"] = "none"  # A local server wants none, but the client insists.
        response = load_litellm().completion(
            self.endpoint.name, **body, max_tokens=room, timeout=self.settings.timeout, max_retries=0, drop_params=True
        )
        return dict(response.model_dump(warnings=False))
