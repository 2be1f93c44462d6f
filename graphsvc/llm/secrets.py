"""Keeping keys out of whatever a provider sends back."""

import os
import re

_SECRET_NAME = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)(?:_ID)?$")
_URL_SECRET = re.compile(r"(?<=://)[^/\s@\"]+:[^/\s@\"]+(?=@)|(?<=[?&]key=)[^&\s\"']+")
# Shorter values are placeholders for local servers ("none", "lm-studio"), and could be ordinary words.
_SHORTEST_KEY = 12


def redacted(text: str) -> str:
    """The text without any key that the environment holds, which is where litellm finds them."""
    for name, value in os.environ.items():
        if len(key := value.strip()) >= _SHORTEST_KEY and _SECRET_NAME.search(name):
            text = text.replace(key, "[key]")
    return text


def error_text(error: object) -> str:
    """A provider's complaint on one line, without keys or an address's password."""
    return " ".join(_URL_SECRET.sub("[key]", redacted(str(error))).split())
