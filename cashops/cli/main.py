"""The program: its common options, and how a user's mistake becomes a message and an exit status."""

import importlib
import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cashops.core.errors import Refused
from cashops.terminal import output
from cashops.terminal.options import Invocation

# People wait for these, or leave them running, so they do without the others' imports. By name, their modules.
_QUICK = {"up": "cli.up", "status": "cli.status", "query": "cli.reading", "statement": "domains.cash.cli.statement"}


class _LoadedWhenAsked(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        from cashops.cli import every_command

        self.commands = self.commands or typer.main.get_group(every_command.app).commands
        return list(self.commands)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name in _QUICK and not self.commands:
            alone = typer.Typer(add_completion=False, rich_markup_mode=self.rich_markup_mode)
            alone.command()(getattr(importlib.import_module(f"cashops.{_QUICK[cmd_name]}"), cmd_name))
            return typer.main.get_command(alone)
        return self.commands[cmd_name] if cmd_name in self.list_commands(ctx) else None


app = typer.Typer(
    cls=_LoadedWhenAsked,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        output.result(f"cashops {version('cashops')}")
        raise typer.Exit


@app.callback()
def common(
    context: typer.Context,
    folder: Annotated[Path, typer.Option("-C", "--project", metavar="DIR", help="The project folder.")] = Path(),
    user: Annotated[
        str | None, typer.Option(envvar="CASHOPS_USER", help="Your name, for the audit log. By default, your login.")
    ] = None,
    _: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """From ledger exports to a reconciled cash statement, forecast and position."""
    context.obj = Invocation(folder, user)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a job's locale may have no letter for a payee's name
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    try:
        app(prog_name="cashops")
    except Refused as refusal:
        output.problems(map(str, refusal.problems))
        sys.exit(1)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        output.problems([f"{error.filename}: {error.strerror}." if error.filename else str(error)])
        sys.exit(1)
