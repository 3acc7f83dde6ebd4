"""Finds words that are meant for programmers in a text that is meant for people."""

import re

from d6table_server.table.registry import COMMANDS, QUERIES

JARGON = {
    "code": r"`",
    "a type's name": r"\b(int|str|bool|float|dict|enum|null|nil|(?<!^)None|True|False|Object|Expected|regex|args?)\b",
    "a field's name": r"\b[a-z]+_[a-z_]+\b",
    "a field's path": r"\$\.|\w\[[\d.]*\]|\b[a-z-]{2,}\.[a-z-]{2,}\b|\b[a-z]+:[a-z]",
    "a regular expression": r"\[a-z|\[0-9|\\[Sdn]|\(\?",
    "a sign after the dollar": r"\$-",
    "a Python value": r"\(['\"]|\[['\"]|\{['\"]|<\w+ object",
    "an op": rf"\b({'|'.join(re.escape(op) for op in COMMANDS | QUERIES if '.' in op)})\b",
    "the wire's words": r"\bids?\b|\bop\b|\bquery\b|The result\b",
}
ECHO = re.compile(r"“[^”]*”|(?<![\w(\[{])'[^']*'(?!\w)")
"""What the sender typed may be quoted back to them."""


def jargon_in(text):
    said = ECHO.sub("", text)
    return [what for what, pattern in JARGON.items() if re.search(pattern, said)]
