"""The wording of notices: built-in templates and the project's own, in Jinja2's sandbox."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import TemplateNotFound, TemplateSyntaxError

from cashops.core.errors import Problem, Refused
from cashops.domains.collections.lifecycle.facts import ZERO, Balance, Bill, Facts
from cashops.domains.collections.outbox import charges, notice_page
from cashops.domains.collections.outbox.charges import Charges
from cashops.domains.collections.outbox.languages import ENGLISH, Language, locale_of
from cashops.domains.collections.outbox.template_sandbox import BoundedSandbox, TooCostly
from cashops.domains.collections.rules.settings import CollectionsSettings, Company

FOLDER = "collections/templates"
LONGEST_NOTICE = 500_000
MOST_BILLS_LISTED = 200
NO_CHARGES = Charges()
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


@cache
def built_in() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in Path(__file__).with_name("templates").glob("*.txt")}


def listed(bills: list[Bill], most: int = MOST_BILLS_LISTED) -> list[Bill]:
    """In a long list, the last entry stands for the rest, so that the list still adds up."""
    if len(bills) <= most:
        return bills
    rest = bills[most - 1 :]
    balance, disputed = sum((bill.balance for bill in rest), ZERO), sum((bill.disputed for bill in rest), ZERO)
    number = f"{rest[0].number} (+{len(rest) - 1})"
    return [*bills[: most - 1], rest[0]._replace(bill_id="", number=number, balance=balance, disputed=disputed)]


def _pay_link(bill: Bill, company: Company, unit: str) -> str:
    if not bill.bill_id:
        return ""
    if bill.pay_url and re.fullmatch(r"https://[!-~]{1,900}", bill.pay_url):
        return bill.pay_url
    named = {"number": bill.number, "bill_id": bill.bill_id, "customer": unit}
    return re.sub(r"\{(number|bill_id|customer)\}", lambda found: quote(named[found[1]], safe=""), company.pay_link)


def context(
    facts: Facts,
    balance: Balance,
    company: Company,
    today: date,
    suspension: date | None,
    *,
    bills: list[Bill],
    language: Language = ENGLISH,
    charged: Charges = NO_CHARGES,
) -> dict[str, Any]:
    """What a template may name. All of it is text or numbers."""

    def money(amount: Decimal) -> str:
        return language.money(amount, balance.currency)

    day, oldest = language.day, bills[0].due_date if bills else today
    amount = sum((bill.balance - bill.disputed for bill in bills), ZERO) - balance.credit
    # Interest is asked only where its working can be shown.
    interest = charges.interest(balance, bills[: MOST_BILLS_LISTED - 1], charged.interest_percent, today)
    return {
        "company": company.model_dump(),
        "account_id": facts.account_id,
        "account_name": facts.name or "",
        "contact_name": facts.contact_name or "",
        "bill_unit_id": facts.bill_unit_id,
        "currency": balance.currency,
        "amount": money(amount),
        "credit": money(balance.credit) if balance.credit else "",
        "bills": [
            {
                "number": bill.number,
                "bill_date": day(bill.bill_date),
                "due_date": day(bill.due_date),
                "days_overdue": max((today - bill.due_date).days, 0),
                "balance": money(bill.balance),
                "disputed": money(bill.disputed) if bill.disputed else "",
                "pay_link": _pay_link(bill, company, facts.bill_unit_id),
            }
            for bill in listed(bills)
        ],
        "bill_count": len(bills),
        "interest": [
            {"number": each.number, "base": money(each.base), "days": each.days, "amount": money(each.amount)}
            | {"rate": language.percent(charged.interest_percent)}
            for each in interest
        ],
        "fee": money(charged.fee) if charged.fee else "",
        "total": money(amount + charged.fee + sum(each.amount for each in interest)),
        "days_overdue": max((today - oldest).days, 0),
        "oldest_due_date": day(oldest),
        "suspension_date": day(suspension),
        "today": day(today),
    }


@dataclass(frozen=True)
class Wording:
    subject: str
    body: str
    language: Language
    # What it asks for, and the links in it that are ours or billing's.
    bills: list[Bill]
    links: frozenset[str]
    is_statement: bool
    company: Company


def word(
    templates: "Templates",
    name: str,
    facts: Facts,
    balance: Balance,
    settings: CollectionsSettings,
    today: date,
    *,
    suspension: date | None = None,
    charged: Charges = NO_CHARGES,
    bills: list[Bill] | None = None,
    company: Company | None = None,
) -> Wording:
    """In the customer's language, or else the company's. By default it asks for all that is overdue."""
    source, language = templates.in_language(name, facts.language, settings.notices.language)
    bills = balance.overdue_bills(today) if bills is None else bills
    company = (company or settings.company).in_language(language.code)
    values = context(facts, balance, company, today, suspension, bills=bills, language=language, charged=charged)
    ours = notice_page.links_in(f"{company.how_to_pay} {company.contact} {templates.sources.get(source, '')}")
    links = frozenset(filter(None, (*ours, *(bill["pay_link"] for bill in values["bills"]))))
    return Wording(*templates.render(source, values), language, bills, links, name == "statement", company)


def invented(today: date, *, is_plain: bool = False) -> tuple[Facts, Balance]:
    """A customer for trying a template. The plain one has nothing that is optional."""
    some = Decimal(0 if is_plain else 20)
    bills = [Bill("1001", "INV-1001", "U-1", None, today - timedelta(35), Decimal(120), some)]
    balance = Balance("USD", overdue=Decimal(120), disputed=some, credit=some, bills=bills)
    named = Facts("U-1", "A-1", name="Example Ltd", contact_name="Accounts Payable")
    return Facts("U-1", "A-1") if is_plain else named, balance


def sample(company: Company, today: date, *, is_plain: bool = False) -> dict[str, Any]:
    facts, balance = invented(today, is_plain=is_plain)
    suspension, charged = (None, NO_CHARGES) if is_plain else (today + timedelta(10), Charges(Decimal(8), Decimal(5)))
    return context(facts, balance, company, today, suspension, bills=balance.bills, charged=charged)


class Templates:
    def __init__(self, own: Mapping[str, str]) -> None:
        self.sources = built_in() | dict(own)
        self._own = set(own)
        self._sandbox = BoundedSandbox(self.sources)

    @property
    def names(self) -> list[str]:
        """A name that starts with an underscore is a part for others to include."""
        return [name for name in self.with_languages if name.partition(".")[0] not in self.sources or "." not in name]

    @property
    def with_languages(self) -> list[str]:
        """`final.de` is `final` in German."""
        return sorted(name for name in self.sources if not name.startswith("_"))

    @property
    def touched(self) -> list[str]:
        """Those that the project has written, or whose parts it may have."""
        has_parts = any(name.startswith("_") for name in self._own)
        return [name for name in self.with_languages if has_parts or name in self._own]

    def in_language(self, name: str, *wanted: str | None) -> tuple[str, Language]:
        """The template in the first of these languages that it has. Without a language's code, it is in English."""
        for locale in filter(None, map(locale_of, wanted)):
            if (source := name if locale.language == "en" else f"{name}.{locale.language}") in self.sources:
                return source, Language(locale)
        return name, ENGLISH

    def render(self, name: str, values: Mapping[str, Any]) -> tuple[str, str]:
        """The subject and the body."""
        file = f"rules/{FOLDER}/{name}.txt"
        try:
            text = self._sandbox.rendered(name, _on_one_line(values))
        except TooCostly:
            message = "It takes too much time or memory to fill in. Remove what repeats, pads or loops so much."
            raise Refused(Problem(message, file)) from None
        except TemplateNotFound as error:
            raise Refused(Problem(f"There is no template named {error.name}.", file)) from None
        except TemplateSyntaxError as error:
            where = f"rules/{FOLDER}/{error.name}.txt, line {error.lineno}"
            raise Refused(Problem(f"This is not valid Jinja ({error.message}).", where)) from None
        except Exception as error:  # a template is a small program, and can fail in any way
            advice = f"It may use {', '.join(values)}."
            raise Refused(Problem(f"It cannot be filled in ({error}). {advice}", file)) from None
        parts = re.fullmatch(r"\s*Subject:[ \t]*(\S[^\n]*)\n\s*(\S.*)", text, re.DOTALL | re.IGNORECASE)
        if not parts or len(text) > LONGEST_NOTICE:
            message = "It must start with a line like `Subject: …`, followed by a message of ordinary length."
            raise Refused(Problem(message, file))
        return " ".join(parts[1].split()), parts[2].rstrip() + "\n"


def _on_one_line(value: Any) -> Any:
    """A customer's name cannot start a new line or header. The company's own wording can."""
    if isinstance(value, str):
        return " ".join(_CONTROL.sub(" ", value).split())
    if isinstance(value, Mapping):
        return {key: each if key == "company" else _on_one_line(each) for key, each in value.items()}
    return list(map(_on_one_line, value)) if isinstance(value, list) else value
