"""All the commands, in the order in which `--help` lists them."""

import typer

from cashops import registry
from cashops.access.retraction import Reinstate, Retract
from cashops.cli import deciding, exporting, inspecting, reading, running, setup, status, up, users
from cashops.cli.explaining import explain
from cashops.cli.upkeep import commands as upkeep
from cashops.terminal.commands import Commands
from cashops.terminal.deciding import command_of

app = typer.Typer(add_completion=False, rich_markup_mode="markdown")

_BEFORE_DOMAINS = (
    Commands("Set up", (setup.init, setup.demo, inspecting.inspect, users.app)),
    Commands("Run", (running.run, up.up, running.check)),
    Commands("Read", (status.status, explain, reading.query, exporting.export)),
)
_AFTER_DOMAINS = (
    Commands("Look back", (reading.files, reading.versions, reading.audit)),
    Commands(
        "Decide", (command_of(Retract), command_of(Reinstate), deciding.approvals, deciding.approve, deciding.reject)
    ),
    Commands("Look after", upkeep.COMMANDS),
)
for _commands in (*_BEFORE_DOMAINS, *registry.parts("cli.commands", Commands), *_AFTER_DOMAINS):
    for _member in _commands.members:
        if isinstance(_member, typer.Typer):
            app.add_typer(_member, rich_help_panel=_commands.panel)
        else:
            app.command(rich_help_panel=_commands.panel)(_member)
