"""A notice's HTML, made from its text, so that the two never say different things.

Lines that are indented and have a colon become a table. Only the links that are given are made clickable.
"""

import re
from collections.abc import Collection
from html import escape
from itertools import groupby

from cashops.domains.collections.outbox.languages import Language

_BODY = "font-family:Helvetica,Arial,sans-serif;font-size:15px;line-height:1.5;color:#1f2933;max-width:640px"
_CELL = "padding:8px 0;border-bottom:1px solid #d9dee3;vertical-align:top"
_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:)]")
_AROUND_URLS = re.compile(f"({_URL.pattern})")


def links_in(text: str) -> list[str]:
    return _URL.findall(text)


def _linked(text: str, links: Collection[str]) -> str:
    parts = _AROUND_URLS.split(text)
    return "".join(f'<a href="{escape(part)}">{escape(part)}</a>' if part in links else escape(part) for part in parts)


def table_rows(lines: list[str], links: Collection[str]) -> list[tuple[str, str, str | None]]:
    """Each row's label, amount and link. A remark in brackets after the amount goes with the label."""
    rows: list[tuple[str, str, str | None]] = []
    for line in filter(None, map(str.strip, lines)):
        if line in links and rows:
            rows[-1] = *rows[-1][:2], line
        elif found := re.fullmatch(r"(.*\S)\s?: ([^(]+?)( \(.*\))?", line):
            rows.append((found[1] + (found[3] or ""), found[2], None))
        else:
            rows.append((line, "", None))
    return rows


def blocks(text: str) -> list[tuple[bool, list[str]]]:
    """Its paragraphs, and whether each is a table. A blank line does not end a table."""
    found: list[tuple[bool, list[str]]] = []
    for paragraph in re.split(r"\n\s*?\n", text.strip("\n")):
        for is_table, lines in groupby(paragraph.splitlines(), lambda line: line.startswith("  ")):
            if is_table and found and found[-1][0]:
                found[-1][1].extend(lines)
            else:
                found.append((is_table, list(lines)))
    return found


def as_html(subject: str, text: str, links: Collection[str], language: Language) -> str:
    parts = []
    for is_table, lines in blocks(text):
        if not is_table:
            parts.append(f"<p>{'<br>'.join(_linked(line, links) for line in lines)}</p>")
            continue
        parts.append('<table style="width:100%;border-collapse:collapse;margin:16px 0">')
        rows = table_rows(lines, links)
        for place, (label, amount, link) in enumerate(rows, 1):
            cell = _CELL + (";font-weight:bold;border-bottom:0" if place == len(rows) > 1 else "")
            pay = f'<br><a href="{escape(link)}">{language.label("pay")}</a>' if link else ""
            figure = f'<td style="{cell};padding-left:16px;text-align:right;white-space:nowrap">{escape(amount)}</td>'
            parts.append(f'<tr><td style="{cell}">{escape(label)}{pay}</td>{figure}</tr>')
        parts.append("</table>")
    head = f'<meta name="viewport" content="width=device-width"><title>{escape(subject)}</title>'
    body = "\n".join(parts)
    start = f'<!doctype html>\n<html lang="{language.code}"><head>{head}</head>'
    return f'{start}\n<body style="{_BODY}">\n{body}\n</body></html>\n'
