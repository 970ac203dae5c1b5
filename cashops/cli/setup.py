"""`init` and `demo`."""

from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from cashops.cli import running, up
from cashops.cli.domains import FRONTS
from cashops.core.project import Project
from cashops.terminal import launching, output
from cashops.terminal.options import ConsolePort, DagsterPort, today


def init(
    context: typer.Context, folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make.")]
) -> None:
    """Make a project folder, with commented starter rules and empty inboxes. It overwrites nothing."""
    from cashops.admin import starter

    project = Project((context.obj.folder / folder).resolve())
    project.make_private()
    project.rules.mkdir(mode=0o700, exist_ok=True)
    if not starter.create(project):
        output.result(f"{project.root} is already a project. Nothing was changed.")
        return
    output.result(f"{project.root} is ready. In it:", "bold")
    output.result("  1. Copy a ledger export to data/inbox/cash/transactions.")
    output.result("  2. Run `cashops inspect` on it, to see how it is read and to map its columns.")
    output.result("  3. Run `cashops run`, then `cashops statement`.")
    output.result("Or run `cashops up`, and do all of that in the console.")
    output.result("Open invoices go in data/inbox/billing/bills/snapshot, and each system's customers in a folder")
    output.result("under data/inbox/counterparties. Neither needs a ledger.")


def demo(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="By default, the project folder.")] = Path(),
    transactions: Annotated[int, typer.Option(min=5_000, help="About how many to make.")] = 40_000,
    seed: Annotated[int, typer.Option(min=0, help="The same seed and day give the same data.")] = 1,
    serve: Annotated[bool, typer.Option("--up/--no-up", help="Whether to start the servers.")] = True,
    train: Annotated[bool, typer.Option(help="With --no-up, whether to train. Under `up`, a sensor does.")] = True,
    port: ConsolePort = 8080,
    dagster_port: DagsterPort = 3000,
) -> None:
    """Fill a project with synthetic data, run everything, and do `up`. Refuses one with real inputs."""
    from cashops.admin import demo as filling
    from cashops.domains.collections.demo import billing_story

    project = Project((context.obj.folder / folder).resolve())
    project.make_private()
    day = today(project)
    with output.progress("Making the demo's data"):
        earlier = filling.fill(project, day, transactions, seed)

    def first_figures() -> None:
        # One run from last month leaves a forecast on record, so that the newest actual has a variance.
        with output.progress(f"Running cash as of {earlier}, to have a forecast to compare with"):
            launching.launch(project, "cash", earlier)

    def the_rest() -> None:
        with output.progress("Playing the demo's last weeks"):
            # One of counterparties leaves something for --as-known-on to show.
            launching.launch(project, "counterparties", day - timedelta(weeks=3))
            # Notices would wait for any statement that cash has not read, so the later ones come afterwards.
            billing_story.play(project, day)
            filling.catch_up(project)
            # Today's worklist is ranked by what the outlook expects.
            launching.launch(project, "outlook", day)
        if not all(running.run_domains(project, list(FRONTS), day, train and not serve)):
            raise typer.Exit(1)

    if serve:
        up.serve(project, port, dagster_port, stages=(first_figures, the_rest))
    else:
        first_figures()
        the_rest()
