"""Keeps the categorised rows up to date. A new file or a rule edit writes and publishes only those that it changes."""

from cashops.domains.cash import sql
from cashops.domains.cash.categories.tables import CATEGORIZED_TRANSACTIONS
from cashops.domains.cash.step_inputs import Currency
from cashops.engine.incremental import Patch
from cashops.engine.pipeline import Step
from cashops.engine.statements import run_sql

# Past this share of the rows, making the table again is quicker.
MOST_MOVED = 0.2
_ROWS = sql.read(CATEGORIZED_TRANSACTIONS.name)


def _categorise(patch: Patch, currency: Currency) -> None:
    values = {"currency": currency}
    if not patch.is_whole:
        moved = f"create or replace temp table moved as with wanted as (\n{_ROWS}\n)\n{sql.read('moved_entries')}"
        [(count,)] = run_sql(patch.con, moved, values).fetchall()
        if count <= MOST_MOVED * patch.state.rows:
            patch.take_out("unique_id", "moved")
            patch.put_in(f"from (\n{_ROWS}\n) semi join moved using (unique_id)", values)
            return
        patch.start_afresh()
    patch.put_in(_ROWS, values)


STEP = Step(
    table=CATEGORIZED_TRANSACTIONS,
    sql=_ROWS,
    function=_categorise,
    follows=("rule_matches", "rules", "overrides", "parameters"),
)
