"""`explain`, of a cash figure or of a counterparty."""

import re
from typing import Annotated

import typer

from cashops.cli.cash import explaining as cash
from cashops.cli.counterparties import explaining as counterparties
from cashops.cli.counterparties.published import KnownOn, Limit, RunOption
from cashops.cli.options import Format, FormatOption, VersionOption, parse_month


def explain(
    context: typer.Context,
    subject: Annotated[
        str | None,
        typer.Argument(help="A month, such as 2024-01; or a counterparty's id or name, or `source/record_id`."),
    ] = None,
    parameter: Annotated[str | None, typer.Argument(help="After a month, a line of the statement.")] = None,
    transaction: Annotated[str | None, typer.Option(metavar="ID", help="Follow one transaction instead.")] = None,
    limit: Limit = 20,
    form: FormatOption = Format.TABLE,
    version: VersionOption = None,
    known_on: KnownOn = None,
    run: RunOption = None,
) -> None:
    """Go from a figure to its transactions and rule, or from a counterparty to its records, and on to file and row."""
    if subject is None or re.fullmatch(r"\d+([-/]\d+)+", subject):
        if known_on or run:
            raise typer.BadParameter("--as-known-on and --run are for a counterparty.")
        cash.explain(context, parse_month(subject) if subject else None, parameter, transaction, limit, form, version)
    elif parameter or transaction:
        raise typer.BadParameter(f"{subject} is not a month, like 2024-01. Put a counterparty's name in quotes.")
    else:
        counterparties.explain(context, subject, known_on, run, version, limit, form)
