"""A message's commands, settings and files are drawn as links."""

import ast
import re

import pytest

from cashops.intake.questions import Answer, Question
from cashops.web import messages
from cashops_tests.console.words import jargon_in
from cashops_tests.snapshots import CHECKOUT


def drawn(message):
    return "".join(f"[{each.text}]({each.href})" if each.href else each.text for each in messages.pieces(message))


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Take it back (`cashops retract 7`).", "Take it back ([Upload](/upload))."),
        (
            "Set `currency: EUR` in rules/cash/settings.yaml.",
            "Set [Reporting currency](/settings/form?name=currency-and-calendar) to EUR.",
        ),
        (
            'rules/cash/rules.xlsx, row 5, column parameter: "Rent" is not in parameters.csv.',
            '[Rules](/rules/rules), row 5, column Line: "Rent" is not in [Lines](/rules/parameters).',
        ),
        (
            'rules/cash/settings.yaml, line 3, minimum_dcoh: "0" cannot be used.',
            '[Minimum Days Cash on Hand](/settings/form?name=limits): "0" cannot be used.',
        ),
        ("cash/transactions/head office/may 2026.csv has 3 rows.", "head office › may 2026.csv has 3 rows."),
        ("counterparties/crm/people/a.csv, row 2", "crm › a.csv, row 2"),
        ("See cash.rule_report, or cash.csv.", "See [Rule report](/tables?name=cash.rule_report), or cash.csv."),
        ("Load it as a bank statement (`--feed cash/bank_statements/NAME`).", "Load it as a bank statement."),
        (str(Question("sign", "Which way?", (Answer("a", "in"),))), "Which way? Answer with [Upload](/upload)"),
        (
            "It has no column for bill_id, and for legal_name or op. Name them under `columns` in rules/feeds.yaml.",
            "It has no column for “Invoice id”, nor for “Legal name”. Say what each column is ([Upload](/upload)).",
        ),
        (
            "rules/collections/profiles.csv, row 2, column exit_amount: It is above entry_amount.",
            "[Policy](/collections/policy), row 2, column Stop at: It is above “Chase from”.",
        ),
        ("Paid to entry_amount Ltd.",) * 2,
        ("See `prefilters`.", "See [Sweeps](/settings/form?name=sweeps)."),
        ('"`cashops retract 1` rules/cash/rules.csv" is not a date.',) * 2,
    ],
)
def test_how_a_message_is_drawn(message, expected):
    assert drawn(message) == expected


def sentences_in(path):
    """Of source that the console can reach. A docstring is a sentence only as an action's help."""
    text = path.read_text()
    if path.suffix == ".sql":
        code = re.sub(r"(?m)^\s*--.*", "", text)
        return re.findall(r"'((?:[^']|'')*)'", re.sub(r"'\s*(\|\|)?\s*\n\s*(\|\|)?\s*'", "", code))
    tree = ast.parse(text)
    skipped = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    skipped |= {id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    nodes = [node for node in ast.walk(tree) if id(node) not in skipped]
    plain = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    formatted = [node.values for node in nodes if isinstance(node, ast.JoinedStr)]
    return plain + [
        "".join(getattr(part, "value", "") if isinstance(part, ast.Constant) else "7" for part in parts)
        for parts in formatted
    ]


def test_every_command_that_a_message_names_has_a_place_in_the_console():
    terminal_only = re.compile(r"/(cli|terminal|orchestration|demo|admin)/|tables\.py|web/messages\.py")
    paths = [path for path in (CHECKOUT / "cashops").rglob("*") if path.suffix in (".py", ".sql")]
    naming = [
        (path.name, sentence)
        for path in paths
        if not terminal_only.search(path.as_posix())
        for sentence in sentences_in(path)
        if re.search(r"`cashops [a-z][^`]*`", sentence)
    ]
    assert len(naming) > 40
    assert [(name, said) for name, said in naming if "cashops " in "".join(jargon_in(messages.plain(said)))] == []
