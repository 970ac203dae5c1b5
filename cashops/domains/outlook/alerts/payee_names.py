"""The names in a payee, as banks and ledgers write it: among references, and perhaps cut short."""

import polars as pl

from cashops.domains.counterparties.conforming import other_names

_CHANNELS = "ach|bacs|bill|chaps|check|cheque|chk|chq|credit|dd|debit|direct|domestic|eft|fast(?:er)?|fedwire|fpo|fps"
_CHANNELS += (
    "|international|intl|online|out|outgoing|paid|pay|payments?|pmt|pymt|sepa|swift|tfr|to|transfer|trf|wire|wt"
)
_LEAD = rf"^(?:(?:{_CHANNELS}|#?\d{{3,}})\b[\s:*#/-]*)+"
_BENEFICIARY = r"^.*\b(?:bnf|beneficiary|payee)\s*[:=]\s*"
_REFERENCE = (
    r"\s(?:ref|reference|inv|invoices?|acct|a/c|po|re|for|des|id|trn|rfb|obi|memo)\b.*|\s[-–|/]\s.*|\s\S*\d{3}.*"
)
_AFTER_FORM = r"(\S\s+(?:ltd|limited|llc|llp|inc|plc|gmbh|corp|sarl)\b\.?)\s.*"
_FORM_CUT_SHORT = r"\s(?:l|li|lim|limi|limit|limite|lt|ll|gm|gmb|cor|corpo\w{0,5}|incor\w{0,6})$"
_CURRENCY = r"\s*\([^()]*\)?\s*$|\s(?:usd|eur|gbp|cad|aud|chf)$"


def bare(written: pl.Series) -> pl.Series:
    """`WIRE OUT 8812 ALDER FOODS LTD INV 4471` gives `ALDER FOODS LTD`. Null if no name is left."""
    for pattern in (_BENEFICIARY, _LEAD, _REFERENCE, _CURRENCY, _FORM_CUT_SHORT):
        written = written.str.replace(f"(?is){pattern}", "")
    written = written.str.replace(f"(?is){_AFTER_FORM}", "$1").str.strip_chars(" ,;:-")
    return pl.select(pl.when(written.str.contains(r"\pL{2}")).then(written)).to_series()


def names(payees: pl.DataFrame) -> pl.DataFrame:
    """Each `payee` with each `name` that it may mean. One that `is_description` is no name as it stands."""
    written = payees["payee"]
    parts = other_names.split(written, written.clear(len(written)))["other_names"].str.split(other_names.SEPARATOR)
    each = payees.select("payee", name=pl.coalesce(pl.lit(parts), pl.concat_list("payee"))).explode("name")
    as_written = payees.filter(~pl.col("is_description")).select("payee", name="payee")
    return pl.concat([as_written, each.with_columns(name=bare(each["name"]))]).drop_nulls().unique().sort(pl.all())
