"""One model behind litellm: its price, and sending it a call until the call gets through."""

import logging
import os
import re
from dataclasses import dataclass, field
from functools import cache, cached_property
from threading import Event
from typing import Any

from graphsvc.errors import InputError, ModelError
from graphsvc.llm.budget import Budget
from graphsvc.llm.calls import Call
from graphsvc.llm.replies import Outcome, outcomes
from graphsvc.llm.secrets import error_text
from graphsvc.llm.settings import Endpoint, ModelSettings, Price
from graphsvc.llm.usage import Spending

_SENDINGS = 6
_LONGEST_WAIT = 120
_REASONING_TOKENS = 8000
_NO_SUCH_MODEL = re.compile(r"model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model|Provider NOT", re.I)
_BAD_KEY = re.compile(r"api[ _-]?key|credentials|insufficient_quota|exceeded your current quota|credit balance", re.I)
_NO_SCHEMAS = re.compile(r"response_format|json_schema|response_schema", re.I)


@cache
def load_litellm() -> Any:
    """litellm, set to reach nothing but the model."""
    os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
    os.environ["LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"] = "True"
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")  # Otherwise it loads any .env file that it finds.
    import litellm

    litellm.telemetry = False
    litellm.suppress_debug_info = True
    litellm.disable_hf_tokenizer_download = True
    logging.getLogger("LiteLLM").disabled = True  # It would print providers' errors, keys and all.
    return litellm


class Unavailable(Exception):
    """The provider is busy or broken, and may not be later."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


@dataclass
class Provider:
    endpoint: Endpoint
    settings: ModelSettings
    budget: Budget
    takes_schemas: bool = field(default=True, init=False)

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
        return Spending(1, input_tokens, output_tokens, self.price and self.price.of(input_tokens, output_tokens))

    def prepare(self) -> None:
        if self.price is None and self.settings.max_cost is not None:
            raise InputError(
                f"--max-cost needs a price, and {self.endpoint.name} has no listed one. Use --max-tokens or "
                f'--max-calls, or add "{self.endpoint.name}" = {{ input = 1.0, output = 4.0 }} '
                "(US dollars for a million tokens) under [model.prices] in the workspace's settings.toml."
            )

    def send(self, call: Call, stopped: Event) -> list[Outcome]:
        """Raises Unavailable when waiting did not help."""
        import tenacity

        growing = tenacity.wait_exponential_jitter(self.settings.backoff, _LONGEST_WAIT, jitter=self.settings.backoff)

        def wait(state: Any) -> float:
            return float(max(growing(state), state.outcome.exception().retry_after))

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda error: isinstance(error, Unavailable) and error.retry_after <= _LONGEST_WAIT
            ),
            stop=tenacity.stop_after_attempt(_SENDINGS),
            wait=wait,
            sleep=lambda seconds: None if stopped.wait(seconds) else None,
            reraise=True,
        )
        return retrying(self._send_once, call, stopped)

    def _send_once(self, call: Call, stopped: Event) -> list[Outcome]:
        room = call.most_output_tokens + (_REASONING_TOKENS if self.listing.get("supports_reasoning") else 0)
        room = min(room, self.listing.get("max_output_tokens") or room)
        if stopped.is_set():
            raise InterruptedError
        with self.budget.reserved(self.spending(call.most_input_tokens, room)) as bill:
            try:
                completion = self._complete(call, room)
            except load_litellm().Timeout:  # The provider may still bill it in full.
                return [Outcome(fault="the call timed out")] * len(call.items)
            except Exception as error:  # litellm's errors share no base class of their own.
                vars(bill).update(vars(self.spending(0, 0)))
                fault = self._fault(error)
            else:
                used = completion.get("usage") or {}
                if used.get("prompt_tokens"):
                    vars(bill).update(vars(self.spending(used["prompt_tokens"], used["completion_tokens"])))
                return outcomes(completion, len(call.items))
        return [Outcome(fault=fault)] * len(call.items)

    def _complete(self, call: Call, room: int) -> dict[str, Any]:
        body = {part: value for part, value in call.body.items() if self.takes_schemas or part != "response_format"}
        if self.endpoint.api_base:
            body["api_base"] = self.endpoint.api_base
            if self.endpoint.provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
                body["api_key"] = "none"  # A local server wants none, but the client insists.
        response = load_litellm().completion(
            self.endpoint.name, **body, max_tokens=room, timeout=self.settings.timeout, max_retries=0, drop_params=True
        )
        return dict(response.model_dump(warnings=False))

    def _fault(self, error: Exception) -> str:
        """The cause, if smaller calls may mend it. Raises for one that waiting may mend, or that nothing will."""
        name, status, cause = self.endpoint.name, getattr(error, "status_code", None), error_text(error)
        if status in (401, 403) or _BAD_KEY.search(cause):
            # Providers quote part of a wrong key, so their words are left out.
            raise ModelError(
                f"{name}: the key is missing, wrong or out of credit. "
                "Set the provider's variable, such as OPENAI_API_KEY or ANTHROPIC_API_KEY."
            ) from None
        if status == 404 or _NO_SUCH_MODEL.search(cause):
            raise ModelError(
                f"{name}: no such model. Name it as PROVIDER/MODEL, and check --api-base. ({cause})"
            ) from None
        if status not in (400, 413, 422):
            raise Unavailable(cause, _retry_after(error)) from None
        if self.takes_schemas and _NO_SCHEMAS.search(cause):
            self.takes_schemas = False
            raise Unavailable(cause) from None
        return f"the provider rejected the call ({cause})"


def _retry_after(error: Exception) -> float:
    from email.utils import mktime_tz, parsedate_tz
    from time import time

    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    stated = str(headers.get("retry-after", ""))
    if date := parsedate_tz(stated):
        return mktime_tz(date) - time()
    return float(stated) if re.fullmatch(r"\d+(\.\d+)?", stated) else 0
