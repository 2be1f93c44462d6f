"""What a failed call means: stop the run, wait and send it again, or send smaller calls."""

import re
from email.utils import mktime_tz, parsedate_tz
from time import time

from graphsvc.errors import ModelError
from graphsvc.llm.secrets import error_text

_NO_SUCH_MODEL = re.compile(r"model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model|Provider NOT", re.I)
_BAD_KEY = re.compile(r"api[ _-]?key|credentials", re.I)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
_NO_CONNECTION = re.compile(r"connection (error|refused)|ConnectError|getaddrinfo|name resolution|not known", re.I)


class Unavailable(Exception):
    """The provider is busy or broken, and may not be later."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


def diagnosis(error: Exception, name: str, has_replied: bool) -> ModelError | Unavailable | None:
    """None if the provider rejected what the call held. After one reply, the name and address are known good."""
    status, cause = getattr(error, "status_code", None), error_text(error)
    untried = not has_replied and status != 429
    if status == 402 or _NO_CREDIT.search(cause):
        return ModelError(f"{name}: the account is out of credit. Add some and run the command again.")
    if status == 401 or (untried and (status == 403 or _BAD_KEY.search(cause))):
        # Providers quote part of a wrong key, so their words are left out.
        variables = "such as OPENAI_API_KEY or ANTHROPIC_API_KEY"
        return ModelError(f"{name}: the key is missing or wrong. Set the provider's variable, {variables}.")
    if untried and (status == 404 or _NO_SUCH_MODEL.search(cause)):
        return ModelError(f"{name}: no such model. Name it as PROVIDER/MODEL, and check --api-base. ({cause})")
    if untried and _NO_CONNECTION.search(cause):
        return ModelError(f"{name}: cannot be reached. Check --api-base and the network, or use --batch-out.")
    return None if status in (400, 403, 413, 422) else Unavailable(cause, _retry_after(error))


def _retry_after(error: Exception) -> float:
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    stated = str(headers.get("retry-after", ""))
    if date := parsedate_tz(stated):
        return mktime_tz(date) - time()
    return float(stated) if re.fullmatch(r"\d+(\.\d+)?", stated) else 0
