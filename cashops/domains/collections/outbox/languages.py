"""A customer's language, and how it writes dates and numbers."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError, dates, numbers

SHIPPED = ("en", "de", "fr", "es")
_WITHOUT_DECIMALS = ("CLP", "ISK", "JPY", "KRW", "VND")
# What stands around a template's own words: in the statement of account, and on a pay link.
_LABELS = {
    "statement": ("Statement of account", "Kontoauszug", "Relevé de compte", "Extracto de cuenta"),
    "reference": ("Account reference", "Kundennummer", "Référence client", "Referencia de cliente"),
    "invoice": ("Invoice", "Rechnung", "Facture", "Factura"),
    "issued": ("Date", "Datum", "Date", "Fecha"),
    "due": ("Due", "Fällig am", "Échéance", "Vencimiento"),
    "days": ("Days late", "Verzugstage", "Jours de retard", "Días de retraso"),
    "balance": ("Unpaid", "Offen", "Restant dû", "Pendiente"),
    "credit": ("Less credit", "Abzüglich Guthaben", "Moins l’avoir", "Menos saldo a favor"),
    "total": ("Balance", "Saldo", "Solde", "Saldo"),
    "disputed": ("Overdue and in dispute", "Überfällig und strittig", "Échu et en litige", "Vencido y en disputa"),
    "overdue": ("Overdue and payable", "Überfällig und zu zahlen", "Échu et à régler", "Vencido y a pagar"),
    "pay": ("Pay online", "Online bezahlen", "Payer en ligne", "Pagar en línea"),
}


@cache
def locale_of(given: str | None) -> Locale | None:
    """From a code such as `de` or `fr-CH`, or a name such as German or Deutsch."""
    text = (given or "").strip().replace("-", "_")
    for code in SHIPPED:
        if text.lower() in (Locale(code).get_language_name(each).lower() for each in ("en", code)):  # type: ignore[union-attr]
            return Locale(code)
    for code in (text, text.partition("_")[0]):
        try:
            return Locale.parse(code)
        except (ValueError, UnknownLocaleError):
            continue
    return None


def shown(amount: Decimal, currency: str = "") -> str:
    """With the currency's usual decimals, or as many more as are not zero."""
    whole, _, decimals = f"{amount:,.4f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(0 if currency in _WITHOUT_DECIMALS else 2, '0')}".rstrip(".")


@lru_cache(maxsize=10_000)
def _day(value: date, length: str, locale: Locale) -> str:
    pattern = {"long": "d MMMM y", "medium": "d MMM y"}[length] if str(locale) == "en" else length
    return dates.format_date(value, pattern, locale)


@dataclass(frozen=True)
class Language:
    locale: Locale

    @property
    def code(self) -> str:
        return self.locale.language

    def money(self, amount: Decimal, currency: str = "") -> str:
        if str(self.locale) == "en":
            return shown(amount, currency)
        decimals = len(shown(amount, currency).partition(".")[2])
        return numbers.format_decimal(amount, f"#,##0.{'0' * decimals}".rstrip("."), self.locale)

    def percent(self, rate: Decimal) -> str:
        return numbers.format_percent(rate / 100, locale=self.locale, decimal_quantization=False)

    def day(self, value: date | None, length: str = "long") -> str:
        """English with no country puts the day first and names the month, which no reader mistakes."""
        return _day(value, length, self.locale) if value else ""

    def label(self, name: str) -> str:
        return _LABELS[name][SHIPPED.index(self.code) if self.code in SHIPPED else 0]


ENGLISH = Language(Locale("en"))
