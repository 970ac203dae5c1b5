"""A chain's declarations as Dagster's: an asset for each table and source, and an asset check for each check."""

import dagster as dg

from cashops.intake.connectors.chain import FETCHED
from cashops.storage.builder import SCHEMA_CHECK
from cashops.storage.chain import Chain, Source
from cashops.storage.files import code_version
from cashops.storage.tables import Table


def key(chain: Chain, name: str) -> dg.AssetKey:
    return dg.AssetKey([chain.domain, name])


def source_spec(source: Source) -> dg.AssetSpec:
    deps = [dg.AssetKey(list(FETCHED.key))] if source.key[0] == "inbox" else []
    return dg.AssetSpec(
        list(source.key), deps=deps, description=source.doc, kinds={source.kind}, group_name=source.key[0]
    )


def sources(chain: Chain) -> list[Source]:
    return sorted({source for group in chain.inputs.values() for source in group}, key=lambda source: source.key)


def _column_schema(table: Table) -> dg.TableSchema:
    return dg.TableSchema(
        [
            dg.TableColumn(column.name, column.kind.value, column.doc, dg.TableColumnConstraints(column.nullable))
            for column in table.columns
        ]
    )


def table_specs(chain: Chain) -> list[dg.AssetSpec]:
    return [
        dg.AssetSpec(
            key(chain, step.table.name),
            deps=[
                *(key(chain, name) for name in chain.tables_read_by(step)),
                *(dg.AssetKey(list(source.key)) for source in chain.sources_read_by(step)),
            ],
            description=step.table.doc,
            group_name=f"{chain.domain}_{group}",
            kinds={"duckdb"},
            code_version=code_version(),
            skippable=True,
            metadata={"dagster/column_schema": _column_schema(step.table), "dagster/table_name": step.table.qualified},
        )
        for group, steps in chain.groups.items()
        for step in steps
    ]


def check_specs(chain: Chain) -> list[dg.AssetCheckSpec]:
    schema_doc = "The columns, their types, blanks and allowed values, and the key are as declared."
    declared = [(name, SCHEMA_CHECK, schema_doc, True) for name in chain.steps]
    declared += [(check.table.name, check.name, check.doc, check.blocking) for check in chain.checks]
    return [
        dg.AssetCheckSpec(name, asset=key(chain, table), description=doc, blocking=blocking)
        for table, name, doc, blocking in declared
    ]
