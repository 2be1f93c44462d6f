"""Contact details, account numbers and the like, found by their form or by the words before them."""

import ipaddress
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from graphsvc.system.resources import word_lines


@dataclass(frozen=True, slots=True, order=True)
class PersonalData:
    """Where it stands and what kind it is. Never the value, so that this is safe to log."""

    start: int
    end: int
    kind: str


MASK = "█"
Rule = tuple[str, str, Callable[[str], object]]  # A kind, its pattern, and a test of what that matched.

_NAME = r"[^\W\d_a-z][\w'’.-]{0,30}"
_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}\w{0,2} [A-Z]\w+,? \d{4}|[A-Z]\w+ \d{1,2}\w{0,2},? \d{4}"
_CODE = r"(?=[A-Z -]{0,6}\d)[A-Z\d][A-Z\d-]{3,30}(?: \d{2,6}){0,4}\b"
_DATE_OR_DECIMAL = re.compile(r"\d{4}-\d\d-\d\d.*|(?:(?:1\d|20)\d\d\W*)+|\d+\.\d+")
_DIGITS = r"\+?\(?\d[\d ().-]{4,22}\d(?:x\d+)?"


def _after(cues: str, value: str) -> str:
    return rf"(?i:\b(?:{cues})\b)[^\d.!]{{0,30}}?[.?]?\s{{0,4}}(?<![\w$€£])(?P<value>{value})"


def _count_digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _is_card(text: str) -> bool:
    digits = [int(digit) for digit in reversed(text) if digit.isdecimal()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0


def _is_phone(text: str) -> bool:
    return 7 <= _count_digits(text) <= 20 and not _DATE_OR_DECIMAL.fullmatch(text)


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


def _any_of(name: str) -> str:
    return "|".join(map(re.escape, word_lines(f"claims/{name}")))


def _number_rules() -> list[Rule]:
    return [
        ("card number", r"(?<![\w.,-])(?:\d{12,19}|\d{4}(?:[ -]\d{4,6}){2,3})(?![\w-]|[.,]\d)", _is_card),
        ("card number", _after("card|cc|account", r"\d[\d -]{6,22}\d"), _is_phone),
        ("bank account", r"(?i)\b[a-z]{2}\d\d(?: ?[a-z\d]{4}){2,7}(?: ?\d{1,3})?\b", lambda it: _count_digits(it) > 9),
        ("identity number", r"\b\d{3}-\d\d-\d{4}\b|\b\d{3} \d\d \d{4}\b", bool),
        ("identity number", _after(_any_of("papers"), _CODE), lambda it: _count_digits(it) > 4),
        ("IP address", r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)", _is_address),
        ("IP address", r"(?i)(?<![\w:])[\da-f]{1,4}(?::[\da-f]{0,4}){3,7}(?![\w:])", _is_address),
        ("phone number", r"(?<![\w+])\+\d[\d ().-]{6,20}\d(?:x\d+)?", _is_phone),
        ("phone number", r"(?<![\w.-])(?:\d{1,3}-)?(?:\(\d{2,4}\) ?|\d{3}[.-])\d{3,4}[ .-]\d{3,4}(?:x\d+)?\b", bool),
        ("phone number", r"(?<![\w.,-])(?<!\d )0\d{1,4}(?:[ .-]\d{2,8}){1,4}\b", lambda it: _count_digits(it) > 8),
        ("phone number", _after(_any_of("phone_cues"), _DIGITS), _is_phone),
        ("date of birth", _after("born|birth|birthday|birthdate|dob", _DATE), bool),
    ]


def _address_rules() -> list[Rule]:
    ending, opening, suffix = (_any_of(f"street_{name}") for name in ("endings", "openings", "suffixes"))
    opened = rf"(?i:{opening})\.? (?:[a-z]{{2,5}} ){{0,2}}"
    sent = r"(?:sen[dt]|ship|deliver|mail|return) (?:\w+ )?to"
    homes = rf"address(?:es)?|(?:li(?:ves?|ving)|resides?|located) (?:at|on)|{sent}"
    streets = [
        rf"\b\d{{1,6}}[a-zA-Z]?,? (?:(?:{_NAME}|\d+(?:st|nd|rd|th)) ){{1,4}}(?i:{ending})\b",
        rf"\b\d{{1,5}},? {opened}{_NAME}(?: {_NAME}){{0,3}}",
        rf"\b{opened}(?:{_NAME} ){{1,4}}\d{{1,3}}\b",
        rf"\b(?:{_NAME}(?:{suffix})|{_NAME} (?:u\.|út|utca|Str\.)) \d{{1,3}}\b",
        rf"\b\d{{1,3}} {_NAME}(?:{suffix})\b",
        r"(?i)\b(?:apt|suite|p\.? ?o\.? box|postbox|psc|unit \d+ box)\.? #?\d+|\b[adf]po a[aep] \d{5}",
        rf"(?i:\b(?:{homes}))(?: is|:)?\s{{1,4}}(?P<value>\d{{1,6}},? {_NAME}(?: {_NAME}| \d{{1,5}}){{0,5}})",
        rf"(?i:\b(?:{homes}))(?: is|:)?\s{{1,4}}(?P<value>{_NAME}(?: {_NAME}){{0,3}} \d{{1,4}})\b",
        rf"\b(?!(?:19|20)\d\d )\d{{3,5}} (?:{_NAME} ){{1,3}}\d{{1,4}}(?=,|\s*\n|\s*$)",
    ]
    return [
        *(("street address", street, bool) for street in streets),
        ("postcode", _after("zip|zip ?code|post(?:al)? ?code", _CODE), bool),
        ("postcode", r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|(?<=, )[A-Z]{2} \d{5}(?:-\d{4})?\b", bool),
    ]


@cache
def _patterns() -> list[tuple[str, re.Pattern[str], Callable[[str], object]]]:
    return [(kind, re.compile(pattern), check) for kind, pattern, check in (*_number_rules(), *_address_rules())]


_EMAIL = re.compile(
    r"(?<![\w.+%-])[\w.+%'-]{1,64}(?:@| ?[\[(]at[\])] ?)[\w-]{1,63}(?:(?:\.| ?[\[(]dot[\])] ?)[\w-]{1,63})+"
)
_PROFILE = re.compile(
    r"(?i)\b(?:linkedin\.com/in|facebook\.com|instagram\.com|twitter\.com|x\.com)/[\w.-]+"
    r"|\b(?:my|his|her|personal|posted)\b[^.\n]{0,30}?\s(?P<own>(?:https?://|www\.)\S*[\w/])"
)
_CORNER = re.compile(rf"(?<=corner of )(?:(?:{_NAME}|\d\w{{0,5}}) ){{1,5}}and(?: (?:{_NAME}|\d\w{{0,5}})){{1,5}}")
_NEAR_DIGITS = re.compile(r"\d(?:\D{0,160}\d)*")
_REACH = 80
_HINTS = ("@", "[at", "(at", ".com/", "://", "www.", "corner of ")  # Of the kinds that need no digit.


def find_identifiers(text: str) -> list[PersonalData]:
    """Everything but names. It needs no parser."""
    found: set[PersonalData] = set()
    if any(map(text.lower().__contains__, _HINTS)):
        for kind, pattern in (("email address", _EMAIL), ("profile address", _PROFILE), ("street address", _CORNER)):
            found |= {PersonalData(*match.span(match.lastgroup or 0), kind) for match in pattern.finditer(text)}
    if text.islower() and len(text.title()) == len(text):
        text = text.title()  # The writer uses no capitals, and a street's name is known by them.
    # Every other kind has a digit, so most prose is never searched.
    for digits in _NEAR_DIGITS.finditer(text):
        for kind, pattern, check in _patterns():
            for match in pattern.finditer(text, max(digits.start() - _REACH, 0), digits.end() + _REACH):
                if check(match[match.lastgroup or 0]):
                    found.add(PersonalData(*match.span(match.lastgroup or 0), kind))
    return sorted(found)


def masked(text: str, hidden: Iterable[PersonalData]) -> str:
    """Character for character, so that every offset holds."""
    characters = list(text)
    for each in hidden:
        characters[each.start : each.end] = MASK * (each.end - each.start)
    return "".join(characters)


def masked_identifiers(text: str) -> str:
    """The text with its contact details and personal numbers hidden. Names stay."""
    found = find_identifiers(text)
    return masked(text, found) if found else text
