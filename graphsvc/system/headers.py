"""What the crawler and the calls to a model read alike in an answer."""

import re
from email.utils import mktime_tz, parsedate_tz


def retry_after(header: str, now: float) -> float:
    """The seconds that a Retry-After header asks for, as a number or as a date. Some providers give a fraction."""
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    date = parsedate_tz(header)
    return max(0, mktime_tz(date) - now) if date and date[0] <= 9999 else 0
