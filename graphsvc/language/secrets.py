"""Keys, tokens and passwords in text, so that they stay out of prompts and bundles."""

import re

REDACTED = "[secret]"
_NAMED = r"(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|private|secret|account)[_ -]?key)"
_SECRETS = re.compile(
    "|".join(
        [
            r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|\Z)",
            r"\b(?:sk|pk|rk)[-_](?=[\w-]{0,60}\d)[\w-]{16,}",
            r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|npm_|pypi-|AIza)[\w-]{16,}",
            r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
            r"\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
            r"\b(?:Bearer|Basic) (?P<header>(?=[\w.~+/-]{0,60}[\d=])[\w.~+/-]{12,}=*)",
            r"://[^\s/:@]{0,100}:(?P<address>[^\s/@]{1,200})@",
            rf"(?i:{_NAMED})[\"']?[ \t]*[:=][ \t]*(?P<quoted>\"[^\"\n]{{4,200}}\"|'[^'\n]{{4,200}}')",
            rf"(?i:{_NAMED})[ \t]*=[ \t]*(?P<assigned>[^\s\"',;]{{4,}})",
            # After a colon or "is", plain words are prose: "the token is valid".
            rf"(?i:{_NAMED})[\"']?(?:[ \t]*:| is)[ \t]*[\"']?"
            rf"(?P<told>(?=\S{{0,60}}[\d@#$%*_])[^\s\"',;]{{3,}}[^\s\"',;.])",
        ]
    )
)


def find_secrets(text: str) -> list[tuple[int, int]]:
    return [match.span(match.lastgroup or 0) for match in _SECRETS.finditer(text)]


def redact_secrets(text: str) -> str:
    """The text with each secret replaced, and nothing else changed or cut."""
    for start, end in reversed(find_secrets(text)):
        text = text[:start] + REDACTED + text[end:]
    return text
