"""From a formula's text to its tree, by precedence climbing."""

import re

from graphsvc.rubric.formula.functions import FUNCTIONS, finite
from graphsvc.rubric.formula.tree import Formula, FormulaError, literal, named
from graphsvc.system.validation import unknown_name

MAX_LENGTH = 10_000
MAX_DEPTH = 150

_NAME = r"[^\W\d]\w*(?:\.[^\W\d]\w*)?"
_TOKEN = re.compile(rf"""(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|{_NAME}|'[^']*'|"[^"]*"|\*\*|//|[<>=!]=|&&|\|\||\S""")
_SPELLINGS = {"=": "==", "is": "==", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "÷": "/", "−": "-", "^": "**"} | {
    "&&": "and",
    "||": "or",
    "!": "not",
    ";": ",",
    "otherwise": "else",
}
_CONSTANTS = {"true": True, "false": False, "null": None}
_WORDS = {"if", "then", "elif", "else", "and", "or", "not", "in", "is", "otherwise", *_CONSTANTS}
_CHOICE, _NOT, _COMPARISON, _SIGN = 1, 4, 5, 8
_BINDING = (
    {"if": _CHOICE, "or": 2, "and": 3, "+": 6, "-": 6, "**": 9, "[": 10}
    | dict.fromkeys(("==", "!=", "<", "<=", ">", ">=", "in", "not in"), _COMPARISON)
    | dict.fromkeys(("*", "/", "//", "%"), 7)
)
_PAIRS = {("not", "in"): "not in", ("==", "not"): "!=", (",", "else"): "else", (",", "elif"): "elif"}
_END = "the end"


def parse(text: str) -> Formula:
    if len(text) > MAX_LENGTH:
        raise FormulaError(f"longer than the limit of {MAX_LENGTH:,} characters. Split it into steps")
    parser = _Parser(_tokens(text))
    formula = parser.formula()
    parser.expect(_END)
    _check_depth(formula.depth)
    return formula


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise FormulaError(f"more than {MAX_DEPTH} operations deep. Split it into steps")


def _tokens(text: str) -> list[str]:
    tokens: list[str] = []
    for written in _TOKEN.findall(text):
        token = written.lower() if written.lower() in _WORDS else written
        token = _SPELLINGS.get(token, token)
        if tokens and (pair := _PAIRS.get((tokens[-1], token))):
            tokens[-1] = pair
        else:
            tokens.append(token)
    return tokens


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._left = [_END, *reversed(tokens)]
        self._depth = 0

    def formula(self, above: int = 0) -> Formula:
        """The longest formula whose operators bind more tightly than `above`."""
        self._depth += 1
        _check_depth(self._depth)
        formula = self._operand()
        while _BINDING.get(self._left[-1], 0) > above:
            formula = self._continued(formula, self._left.pop())
        self._depth -= 1
        return formula

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise FormulaError(f"expected {_shown(token)} but found {_shown(self._left[-1])}")

    def _take(self, *tokens: str) -> bool:
        return self._left[-1].lower() in tokens and bool(self._left.pop())

    def _continued(self, left: Formula, operator: str) -> Formula:
        if operator == "if":
            condition = self.formula(_CHOICE)
            self.expect("else")
            return Formula("if", (condition, left, self.formula()))
        if operator == "[":
            key = self.formula()
            self.expect("]")
            return Formula("call", (left, key), "lookup")
        if _BINDING[operator] == _COMPARISON:
            operators, parts = [operator], [left, self.formula(_COMPARISON)]
            while _BINDING.get(self._left[-1]) == _COMPARISON:
                operators.append(self._left.pop())
                parts.append(self.formula(_COMPARISON))
            return Formula("compare", tuple(parts), tuple(operators))
        right = self.formula(_SIGN - 1 if operator == "**" else _BINDING[operator])
        return Formula(operator, (left, right))

    def _operand(self) -> Formula:
        token = self._left.pop()
        if token == "if":
            return self._conditional()
        if token == "not":
            return Formula("not", (self.formula(_NOT),))
        if token in ("-", "+"):
            operand = self.formula(_SIGN)
            if operand.kind == "literal" and type(operand.value) in (int, float):
                return literal(-operand.value if token == "-" else operand.value)
            return Formula(token, (literal(0), operand))
        if token in ("(", "["):
            members = self._members(")" if token == "(" else "]")
            return members[0] if token == "(" and len(members) == 1 else Formula("list", members)
        if token not in _WORDS and re.fullmatch(_NAME, token):
            return self._named(token)
        return _literal(token)

    def _conditional(self) -> Formula:
        condition = self.formula()
        self._take(",")
        self.expect("then")
        chosen = self.formula()
        if self._take("elif"):
            self._left.append("if")
        else:
            self.expect("else")
        return Formula("if", (condition, chosen, self.formula()))

    def _named(self, name: str) -> Formula:
        if name.lower() == "derived" and self._take("from"):
            table = named(self._left.pop() if self._left[-1] != _END else "")
            if self._take("by", "using", "for"):
                return Formula("call", (table, self.formula(_SIGN)), "lookup")
            return Formula("derived", (table,))
        if not self._take("("):
            return named(name)
        if (function := FUNCTIONS.get(name.lower())) is None:
            raise FormulaError(unknown_name("function", name, FUNCTIONS).rstrip("."))
        arguments = self._members(")")
        if len(arguments) not in function.takes:
            raise FormulaError(f"{name} is written {name.lower()}({function.usage})")
        return Formula("call", arguments, name.lower())

    def _members(self, closing: str) -> tuple[Formula, ...]:
        members = []
        while not self._take(closing):
            members.append(self.formula())
            if not self._take(","):
                self.expect(closing)
                break
        return tuple(members)


def _literal(token: str) -> Formula:
    if token in _CONSTANTS:
        return literal(_CONSTANTS[token])
    if len(token) > 1 and token[0] in "'\"":
        return literal(token[1:-1])
    if re.match(r"\.?\d", token):
        number = finite(float(token))
        return literal(finite(int(number)) if token.isdecimal() else number)
    raise FormulaError(f"expected a value but found {_shown(token)}")


def _shown(token: str) -> str:
    return token if token == _END else f"'{token}'"
