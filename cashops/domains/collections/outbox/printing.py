"""The statement of account and the letter, as PDF."""

import io
import re
from collections.abc import Collection
from datetime import date
from html import escape
from pathlib import Path
from typing import Any
from unicodedata import bidirectional, normalize

import matplotlib
from anyascii import anyascii
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

from cashops.domains.collections.lifecycle.facts import ZERO, Balance, Facts
from cashops.domains.collections.outbox import notice_page, notice_templates
from cashops.domains.collections.outbox.languages import Language
from cashops.domains.collections.rules.settings import Company

# PDF's built-in fonts have only Western European letters. Matplotlib brings one with Greek, Cyrillic and all of Latin.
_FONT, _BOLD_FONT = "DejaVuSans", "DejaVuSans-Bold"
# Without `asciiReadable`, a document embeds only the letters that it uses.
_FACES = [
    TTFont(name, Path(matplotlib.get_data_path(), f"fonts/ttf/{name}.ttf"), asciiReadable=False)
    for name in (_FONT, _BOLD_FONT)
]
for _face in _FACES:
    registerFont(_face)
_LETTERS = frozenset.intersection(*(frozenset(each.face.charToGlyph) for each in _FACES))
_MOST_LISTED, _MOST_LINES, _WIDTH = 2000, 10, 165 * mm
_PLAIN = ParagraphStyle("plain", fontName=_FONT, fontSize=9, leading=13)
_BOLD = ParagraphStyle("bold", _PLAIN, fontName=_BOLD_FONT)
_TITLE = ParagraphStyle("title", _BOLD, fontSize=13, leading=19)
_RIGHT = ParagraphStyle("right", _PLAIN, alignment=2)
_RULED = [
    ("LINEBELOW", (0, 0), (-1, -2), 0.25, "#b8c0c8"),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (0, -1), 0),
    ("RIGHTPADDING", (-1, 0), (-1, -1), 0),
    ("FONT", (0, 0), (-1, -1), _FONT, 9, 13),
    ("FONT", (0, -1), (-1, -1), _BOLD_FONT),
]


def _printable(text: str) -> str:
    """What the font lacks, or what runs from right to left, is spelled in Latin letters."""
    return "".join(
        each if each == "\n" or (ord(each) in _LETTERS and bidirectional(each) not in ("R", "AL")) else anyascii(each)
        for each in normalize("NFC", re.sub(r"[\x00-\x09\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069]", " ", text))
    )


def _text(text: str, style: ParagraphStyle = _PLAIN) -> Paragraph:
    return Paragraph(escape(_printable(text[:5000])).replace("\n", "<br/>"), style)


def _cell(text: str, longest: int, style: ParagraphStyle = _PLAIN) -> Paragraph:
    """A table's row cannot run over a page, so only so many lines are kept apart."""
    *first, rest = _printable(text[:longest])[:longest].strip().split("\n", _MOST_LINES - 1)
    return _text("\n".join([*first, " ".join(rest.split())]), style)


def _heading(facts: Facts, company: Company, language: Language, today: date, title: str) -> list[Any]:
    """The address stands where a window envelope shows it."""
    sender = "\n".join(filter(None, (company.address, company.contact)))
    to = "\n".join(dict.fromkeys(filter(None, (facts.name, facts.contact_name, facts.address))))
    about = f"{language.day(today)}\n{language.label('reference')}: {facts.bill_unit_id[:100]}"
    rows = [[_cell(company.name, 200, _TITLE), _cell(sender, 400, _RIGHT)], [_cell(to, 400), _cell(about, 150, _RIGHT)]]
    style = [*_RULED[1:4], ("BOTTOMPADDING", (0, 0), (-1, -1), 14 * mm)]
    return [Table(rows, [_WIDTH / 2] * 2, style=style), _text(title, _TITLE), Spacer(0, 4 * mm)]


def _statement(facts: Facts, balance: Balance, company: Company, language: Language, today: date) -> list[Any]:
    def money(amount: Any) -> str:
        return _printable(language.money(amount, balance.currency))

    labels = [language.label(name) for name in ("invoice", "issued", "due", "days", "balance")]
    rows: list[list[Any]] = [[*labels[:-1], f"{labels[-1]} ({balance.currency})"]]
    for bill in notice_templates.listed(balance.bills, _MOST_LISTED):
        days = (_printable(language.day(each, "medium")) for each in (bill.bill_date, bill.due_date))
        rows.append([_cell(bill.number, 100), *days, max((today - bill.due_date).days, 0) or "", money(bill.balance)])
    sums = {"credit": -balance.credit} if balance.credit else {}
    sums |= {"total": sum((bill.balance for bill in balance.bills), ZERO) - balance.credit}
    sums |= {"disputed": balance.disputed} if balance.disputed else {}
    sums |= {"overdue": max(balance.payable, ZERO)}
    rows += [[language.label(name), "", "", "", money(amount)] for name, amount in sums.items()]
    style = [*_RULED, ("FONT", (0, 0), (-1, 0), _BOLD_FONT), ("ALIGN", (3, 0), (-1, -1), "RIGHT")]
    table = Table(rows, [_WIDTH * share for share in (0.26, 0.17, 0.17, 0.18, 0.22)], style=style, repeatRows=1)
    heading = _heading(facts, company, language, today, language.label("statement"))
    return [*heading, table, Spacer(0, 8 * mm), _text(company.how_to_pay)]


def _built(story: list[Any], title: str, company: Company, language: Language) -> bytes:
    size = LETTER if language.locale.territory in ("US", "CA", "MX") else A4
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), 20 * mm)
    about = {"title": title, "author": company.name, "lang": language.code, "invariant": True}
    SimpleDocTemplate(written := io.BytesIO(), pagesize=size, **margins, **about).build(story)
    return written.getvalue()


def statement(facts: Facts, balance: Balance, company: Company, language: Language, today: date) -> bytes:
    story = _statement(facts, balance, company, language, today)
    return _built(story, language.label("statement"), company, language)


def letter(wording: notice_templates.Wording, facts: Facts, balance: Balance, company: Company, today: date) -> bytes:
    """The notice, and then the statement."""
    story = _heading(facts, company, wording.language, today, wording.subject)
    for is_table, lines in notice_page.blocks(wording.body):
        story += [_table(lines, wording.links) if is_table else _text("\n".join(lines)), Spacer(0, 4 * mm)]
    story += [PageBreak(), *_statement(facts, balance, company, wording.language, today)]
    return _built(story, wording.subject, company, wording.language)


def _table(lines: list[str], links: Collection[str]) -> Table:
    rows = notice_page.table_rows(lines, links)
    styles = [_PLAIN] * (len(rows) - 1) + [_BOLD]
    cells = [
        [_cell("\n".join(filter(None, (label, link))), 1000, style), _printable(amount)]
        for (label, amount, link), style in zip(rows, styles, strict=True)
    ]
    return Table(cells, [_WIDTH * 0.76, _WIDTH * 0.24], style=[*_RULED, ("ALIGN", (1, 0), (1, -1), "RIGHT")])
