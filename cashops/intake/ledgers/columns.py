"""Finds which of a ledger's columns is which of ours."""

import re
from decimal import Decimal
from itertools import accumulate

from cashops.core.errors import quoted
from cashops.intake import lexicon
from cashops.intake.dates import is_date
from cashops.intake.layouts import Layout
from cashops.intake.ledgers.accounts import code_of, is_cash_account
from cashops.intake.ledgers.amount_columns import find_amount, find_fee, find_two_accounts, refuse_other_units, steps_by
from cashops.intake.ledgers.word_columns import find_direction, find_status
from cashops.intake.mapping import Mapping
from cashops.intake.options import FeedOptions
from cashops.intake.questions import Answer, Asked, Question
from cashops.intake.survey import Survey

_ZERO = Decimal(0)


def find(survey: Survey, layout: Layout, options: FeedOptions, *, every_column: bool) -> Mapping:
    """A file that has the columns it needs gains only those that bear on its figures, unless `every_column`."""
    mapping = Mapping(survey, layout, options)
    every_column |= not mapping.is_complete
    if not survey.has_header and not options.header:
        mapping.keys["header"] = survey.headers
    if not mapping.is_complete:
        for field, position in list(mapping.found.items()):
            is_misnamed = not mapping.fits(field, position) or (field == "debit_credit" and survey.has_money(position))
            if is_misnamed and not mapping.is_chosen(field):
                mapping.release(field)
        _of_product(mapping)
        _date(mapping)
        find_two_accounts(mapping)
    mapping.take_by_name("balance")
    find_amount(mapping)
    refuse_other_units(mapping)
    find_fee(mapping)
    find_status(mapping)
    find_direction(mapping)
    _currency(mapping)
    _accounts(mapping, every_column)
    mapping.take_by_name("batch")
    mapping.take_by_name("void_date", survey.cells)
    if every_column:
        _details(mapping)
    return mapping


def may_be_proved(survey: Survey) -> bool:
    """Whether the file has any balance to test a reading against."""
    has_column = lexicon.columns_named("cash", "balance", dict(enumerate(survey.headers)))
    return bool(has_column) or lexicon.mentions(survey.title, "opening")


def _of_product(mapping: Mapping) -> None:
    entry = mapping.survey.product.entry if mapping.survey.product else {}
    at_hand = {at: lexicon.spellings(mapping.survey.headers[at]) for at in (*mapping.free, *mapping.found.values())}

    def position(*headers: str) -> int | None:
        return next((at for name in headers for at, forms in at_hand.items() if lexicon.plain(name) in forms), None)

    for field, headers in entry.get("columns", {}).items():
        at = position(*([headers] if isinstance(headers, str) else headers))
        holders = [name for name, held in mapping.found.items() if held == at and name != field]
        if field in mapping.layout.fields and at is not None and not any(map(mapping.is_chosen, [field, *holders])):
            for name in holders:
                mapping.release(name)
            mapping.take(field, at)
    for header in entry.get("ignore", ()):
        if (at := position(header)) in mapping.free:
            mapping.ignored.append(mapping.free.pop(at))


def _date(mapping: Mapping) -> None:
    survey = mapping.survey
    mapping.take_by_name("post_date")
    if mapping.found.keys() & {"post_date", "issue_date"} or "issue_date" not in mapping.layout.fields:
        return
    dated = survey.distinct([at for at in mapping.free if survey.holds_dates(at)])
    if len(dated) > 1:
        raise mapping.which("post_date", "Which column has the day on which the money moved?", dated)
    mapping.take("post_date", next(iter(dated), None))


def _is_the_original_currency(mapping: Mapping) -> bool:
    """Whether the currency column is that in which each payment was first made, and not that of its amount."""
    survey, found = mapping.survey, mapping.found
    codes = [row[found["currency"]] for row in survey.rows]
    if len(set(codes)) < 2:
        return False
    if "balance" in found:
        sides = (survey.numbers(found[name]) for name in ("amount", "debit", "credit") if name in found)
        moves = [next(filter(None, cells), None) for cells in zip(*sides, strict=True)]
        balances = survey.numbers(found["balance"])
        changes = [at for at in range(1, len(moves)) if codes[at] != codes[at - 1]]
        tied = sum(steps_by(moves[at - 1 : at + 1], balances[at - 1 : at + 1]) for at in changes)
        return 2 * tied > len(changes)
    foreign = [at for at, header in mapping.free.items() if lexicon.mentions(header, "foreign") and survey.cells(at)]
    amounts = [*mapping.named("amount"), *mapping.named("other_amount", "amount")]
    is_called_own = lexicon.mentions(survey.headers[found["currency"]], "own_currency")
    return bool(foreign) and all(at in amounts for at in foreign) and not is_called_own


def _currency(mapping: Mapping) -> None:
    """A currency in the amount's own header outweighs a column, which may be that of the original payment."""
    survey = mapping.survey
    amounts = (survey.headers[mapping.found[name]] for name in ("amount", "debit", "credit") if name in mapping.found)
    if any(map(lexicon.currencies_in, amounts)):
        if not (mapping.is_chosen("currency") or mapping.is_complete):
            mapping.release("currency")
        return
    mapping.take_by_name("currency", survey.cells)
    if "currency" in mapping.found and not mapping.is_chosen("currency") and _is_the_original_currency(mapping):
        mapping.release("currency")
        return
    codes = set(lexicon.COMMON_CURRENCIES.split())
    coded = [at for at in mapping.free if survey.cells(at) and set(survey.cells(at)) <= codes]
    coded = survey.distinct([at for at in coded if not lexicon.mentions(mapping.free[at], "foreign")])
    if mapping.lacks("currency") and coded and not mapping.is_complete:
        if len({cell for at in coded for cell in survey.cells(at)}) > 1:
            text = "Which column has the currency of the amounts? If none has, list these under `ignore`."
            raise mapping.which("currency", text, coded)
        mapping.take("currency", coded[0])


def _often_nets_to_zero(mapping: Mapping) -> bool:
    """As the lines of a journal do, at the end of each entry."""
    survey, found = mapping.survey, mapping.found
    moves: list[Decimal]
    if "debit" in found and "credit" in found:
        sides = zip(survey.numbers(found["debit"]), survey.numbers(found["credit"]), strict=True)
        moves = [abs(debit or _ZERO) - abs(credit or _ZERO) for debit, credit in sides]
    else:
        moves = [each or _ZERO for each in survey.numbers(found["amount"])] if "amount" in found else []
        if moves and "debit_credit" in found:
            words = [row[found["debit_credit"]] for row in survey.rows]
            moves = [abs(move) if word == words[0] else -abs(move) for move, word in zip(moves, words, strict=True)]
    sums = list(accumulate(filter(None, moves)))
    return bool(sums) and (sums[-1] == 0 or 20 * sums.count(_ZERO) >= len(sums))


def _accounts(mapping: Mapping, every_column: bool) -> None:
    """Those by which a journal is read are always looked for in a file that may be one."""
    survey = mapping.survey
    is_ledger = bool(mapping.options.cash_accounts or (survey.product and survey.product.is_ledger))
    may_be_journal = is_ledger or _often_nets_to_zero(mapping)
    if not (every_column or may_be_journal):
        return
    mapping.take_by_name("contra_account")

    def may_be_the_bank(at: int) -> bool:
        return len(set(survey.cells(at))) > ("cash_code" in mapping.options.constants)

    if every_column:
        mapping.take_by_name("cash_code", may_be_the_bank)
    of_banks = mapping.named("bank_account", "cash_code")
    names = dict.fromkeys([*mapping.named("gl_account"), *mapping.named("account_name", "gl_account"), *of_banks])
    for at in filter(survey.cells, names):
        # An Account that is always a bank's, or always one number, is where the money was and not what it was for.
        cells = set(survey.cells(at))
        is_one_number = at in of_banks and len(cells) == 1 < len(survey.rows) and re.fullmatch(r"[\d\W]+", min(cells))
        is_the_banks = is_one_number or all(map(is_cash_account, cells))
        if is_the_banks and not (is_ledger or "contra_account" in mapping.found):
            # A column of other parties' account numbers is not the bank's own.
            are_few = len(cells) <= 1 + len(survey.rows) // 3 or not re.search(r"\d{6}", min(cells))
            if mapping.lacks("cash_code") and may_be_the_bank(at) and are_few:
                mapping.take("cash_code", at)
            elif len(cells) == 1 and mapping.lacks("gl_account"):
                _ask_whose(mapping, at)
        elif mapping.lacks("gl_account") and (at not in of_banks or at in mapping.named("gl_account")):
            mapping.take("gl_account", at)
    if "gl_account" in mapping.found and (may_be_journal or "debit" in mapping.found):
        mapping.take_by_name("journal_id", survey.cells)
    if may_be_journal or mapping.found.keys() & {"journal_id", "contra_account"}:
        for field in ("account_name", "account_type", "entry_type"):
            mapping.take_by_name(field)


def _ask_whose(mapping: Mapping, at: int) -> None:
    """One account throughout, in a file whose bank account is known, may be where all of its money went."""
    header, label = mapping.header(at), mapping.survey.cells(at)[0]
    is_ledgers_number = re.fullmatch(r"\d{1,6}([.\-]\d{1,6})*", code_of(label))
    named = mapping.survey.cells(mapping.found["cash_code"]) if "cash_code" in mapping.found else []
    own = {code_of(each) for each in (*named, mapping.options.constants.get("cash_code", ""))}
    if is_ledgers_number and code_of(label) not in own and "balance" not in mapping.found:
        answers = (
            Answer(header, "the account on the other side, such as a transfer's or an expense's"),
            Answer(header, "the number of the bank account itself", key="ignore"),
        )
        text = f"{quoted(header)} is {quoted(label)} on every row. What is that?"
        raise Asked(Question("columns.gl_account", text, answers))


def _details(mapping: Mapping) -> None:
    survey = mapping.survey

    def is_an_id(at: int) -> bool:
        """Numbers that count the rows start again in each export."""
        cells = survey.cells(at)
        is_count = all(cell.isdecimal() and len(cell) < 5 and int(cell) <= len(cells) for cell in cells)
        return len(set(cells)) == len(cells) == len(survey.rows) and not is_count

    if not mapping.found.keys() & {"journal_id", "contra_account"}:
        mapping.take_by_name("unique_id", is_an_id)
    for field in ("transaction_id", "issue_date", "recon_date"):
        mapping.take_by_name(field, survey.cells)
    if mapping.found.keys() & {"journal_id", "contra_account", "account_name"} and mapping.named("reference")[1:]:
        mapping.take_by_name("settles")
    for field in ("reference", "settles", "counterparty", "description"):
        mapping.take_by_name(field)
    if not mapping.found.keys() & {"description", "counterparty"} and not mapping.is_complete:
        lengths = {
            at: sum(map(len, survey.cells(at)))
            for at in mapping.free
            if survey.cells(at) and survey.mostly(at, lambda cell: re.search(r"[^\W\d]{3}", cell) and not is_date(cell))
        }
        mapping.take("description", max(lengths, key=lengths.__getitem__, default=None))
