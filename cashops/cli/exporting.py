"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from cashops.cli import published, terminal
from cashops.cli.options import actor_of, project_of
from cashops.storage.files import replacing
from cashops.storage.problems import Refused


def export(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", dir_okay=False, help="By default, board-pack-DATE.xlsx in this folder."),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One published table instead, as the file's .csv, .xlsx or .parquet."),
    ] = None,
) -> None:
    """Write the board pack: the statement, position, forecasts, variance, ageing and more, in an Excel workbook."""
    from cashops.console.endpoints import overview
    from cashops.console.exports import board_pack, tables
    from cashops.console.listings import Paging
    from cashops.console.site import Site, Visit

    visit = Visit(Site(project_of(context)), actor_of(context))
    kinds = list(tables.MEDIA_TYPES) if table else ["xlsx"]
    if file and file.suffix.lower()[1:] not in kinds:
        raise Refused(f"Give a file name that ends in {' or '.join(f'.{kind}' for kind in kinds)}.")
    if table:
        rows = overview.table(visit, name=table).frame(Paging())
        file = file or Path(f"{table}.csv")
        content = tables.written(rows, file.suffix.lower()[1:])
    else:
        content, file = board_pack.written(visit), file or Path(board_pack.file_name(visit))
    with replacing(file.resolve()) as draft:
        draft.write_bytes(content)
    for edition in filter(None, visit.editions.values()):
        published.warn_if_stale(visit.project, edition.version)
    terminal.result(f"Wrote {file}.")
