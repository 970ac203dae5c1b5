"""The commands of cash."""

from cashops.access import catalogue
from cashops.domains.cash.cli import explaining, forecasting, group, reconciling, statement
from cashops.terminal.commands import Commands
from cashops.terminal.deciding import Command, command_of

_SEQUELS = {"close": reconciling.show_open_items}


def _decisions(panel: str) -> list[Command]:
    kinds = (kind for kind in catalogue.of_domain("cash") if kind.command and kind.panel == panel)
    return [command_of(kind, _SEQUELS.get(kind.name)) for kind in kinds]


COMMANDS = (
    Commands("Read", (statement.statement, group.accounts, group.entities, group.budget, explaining.diff)),
    Commands("Look ahead", (forecasting.forecast, forecasting.recurring, group.liquidity, forecasting.backtest)),
    Commands("Supplier bills", (group.payables, group.payment_run, *_decisions("Supplier bills"))),
    Commands("Reconcile and close", (reconciling.reconcile, reconciling.match, *_decisions(""))),
)
