"""The rules speak to people at a table, who press buttons and know no ops."""

import ast
import re
from pathlib import Path

import d6table_rules
from d6table_server.schema import schema


def sentences(path):
    """Every string with words in it, but for docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and node not in docstrings and " " in str(node.value):
            yield str(node.value)


def test_no_refusal_or_log_entry_names_a_command_by_its_op():
    ops = set(schema()["commands"])
    said = [text for path in Path(d6table_rules.__file__).parent.rglob("*.py") for text in sentences(path)]
    assert any("There is no fight going on" in text for text in said)
    assert [text for text in said if ops & set(re.findall(r"\w+\.\w+", text))] == []
