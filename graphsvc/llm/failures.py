"""What a failed call means (stop the run, wait and send it again, or send smaller calls), in words without keys."""

import os
import re
from time import time

from graphsvc.errors import ModelError
from graphsvc.system.headers import retry_after

_NO_SUCH_MODEL = re.compile(r"model.{0,80}(not found|not exist)|(invalid|unknown|not a valid) model|Provider NOT", re.I)
_BAD_KEY = re.compile(r"api[ _-]?key|credentials", re.I)
_NO_CREDIT = re.compile(r"insufficient.(quota|balance|credits)|credit balance|billing_(hard_limit|not_active)", re.I)
_DAILY_QUOTA = re.compile(r"quotaId\W+\w+PerDay")  # Gemini states a short delay even then.
_NO_CONNECTION = re.compile(r"connection (error|refused)|ConnectError|getaddrinfo|name resolution|not known", re.I)
_STATED_DELAY = re.compile(r"(?:retryDelay\W+|(?:retry|try again) in )(?:(\d+)m)?(\d+(?:\.\d+)?) ?s", re.I)
_JSON_TEXT = re.compile(r'": *"((?:[^"\\]|\\.)+)"')
_LONGEST_BODY = 400

_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_ID)?$")
_URL_SECRET = re.compile(r"(?<=://)[^/\s@\"]+:[^/\s@\"]+(?=@)|(?<=[?&]key=)[^&\s\"']+")
# Shorter values are placeholders for local servers ("none", "lm-studio"), and could be ordinary words.
_SHORTEST_KEY = 12


class Unavailable(Exception):
    """The provider is busy or broken, and may not be later."""

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Oversized(Exception):
    """The call's questions do not fit the model's window together."""


def diagnosis(error: Exception, name: str, has_replied: bool) -> ModelError | Unavailable | None:
    """None if the provider rejected what the call held. After one reply, the name and address are known good."""
    status, cause = getattr(error, "status_code", None), complaint(error)
    untried = not has_replied and status != 429
    if status == 402 or _NO_CREDIT.search(cause):
        return ModelError(f"{name}: the account is out of credit. Add some and run the command again.")
    if _DAILY_QUOTA.search(cause):
        return ModelError(f"{name}: today's quota is used up. Run the command again tomorrow to go on from here.")
    if status == 401 or (untried and (status == 403 or _BAD_KEY.search(cause))):
        # Providers quote part of a wrong key, so their words are left out.
        variables = "such as OPENAI_API_KEY or ANTHROPIC_API_KEY"
        return ModelError(f"{name}: the key is missing or wrong. Set the provider's variable, {variables}.")
    if untried and (status == 404 or _NO_SUCH_MODEL.search(cause)):
        return ModelError(f"{name}: no such model. Name it as PROVIDER/MODEL, and check --api-base. ({cause})")
    if untried and _NO_CONNECTION.search(cause):
        return ModelError(f"{name}: cannot be reached. Check --api-base and the network, or use --batch-out.")
    return None if status in (400, 403, 413, 422) else Unavailable(cause, _retry_after(error, cause))


def complaint(error: object) -> str:
    """On one line, without keys or an address's password. litellm's message leaves out the code in a reply's body."""
    message, body = _one_line(error), getattr(getattr(error, "response", None), "text", "")
    rest = dict.fromkeys(text for text in map(_one_line, _JSON_TEXT.findall(body)) if text not in message)
    return f"{message} [{'; '.join(rest)[:_LONGEST_BODY]}]" if rest else message


def redacted(text: str) -> str:
    """The text without any key that the environment holds, which is where litellm finds them."""
    for name, value in os.environ.items():
        if len(key := value.strip()) >= _SHORTEST_KEY and _SECRET_NAME.search(name):
            text = text.replace(key, "[key]")
    return text


def _one_line(text: object) -> str:
    return " ".join(_URL_SECRET.sub("[key]", redacted(str(text))).split())


def _retry_after(error: Exception, cause: str) -> float:
    """From the header, or from the body, as Gemini states it."""
    response = getattr(error, "response", None)
    headers = getattr(error, "litellm_response_headers", None) or getattr(response, "headers", {})
    if stated := retry_after(str(headers.get("retry-after", "")), time()):
        return stated
    delays = [60 * int(minutes or 0) + float(seconds) for minutes, seconds in _STATED_DELAY.findall(cause)]
    return max(delays, default=0)
