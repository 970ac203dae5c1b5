"""Every public name, one to a line. `make snapshots` adds new ones, and never takes one away."""

import importlib
import os
from enum import EnumType
from typing import get_args

import typer
from pydantic import BaseModel

from cashops.admin import starter
from cashops.admin.monitoring.channels import AlertSettings
from cashops.cli.main import app
from cashops.console.app import without_pages
from cashops.core.settings import ProjectSettings
from cashops.domains.cash.rules.settings import CashSettings
from cashops.domains.collections.rules.settings import CollectionsSettings
from cashops.engine.job import jobs
from cashops.orchestration.assembly import definitions_for
from cashops.web import endpoints, guard
from cashops.web.guard import PREFIX
from cashops_tests.snapshots import CHECKOUT, subcommands

PROMISED = CHECKOUT / "cashops_tests/compatibility/surface.txt"
# By the file whose keys each declares.
MODULES_OF_SETTINGS = {
    "domains.counterparties.rules.settings": "counterparties",
    "domains.outlook.rules": "outlook",
    "intake.options": "feeds",
    "domains.connectors.options": "connectors",
    "domains.connectors.rules": "connectors",
}


def commands(name, command):
    yield f"command {name}"
    for parameter in (each for each in command.params if not getattr(each, "hidden", False)):
        kind = parameter.type_descriptor.annotation
        for flag in parameter.opts + parameter.secondary_opts:
            yield f"command {name} {flag}"
            yield from (f"command {name} {flag}={each.value}" for each in (kind if isinstance(kind, EnumType) else ()))
    for child, subcommand in subcommands(command):
        yield from commands(f"{name} {child}", subcommand)


def routes():
    yield from (f"route {path}" for path in guard.PROBES)
    declared = {PREFIX + endpoint.path for endpoint in endpoints.everything()}
    yield from (f"route {path}" for path in without_pages().openapi()["paths"].keys() - declared)
    for endpoint in endpoints.everything():
        yield f"route {endpoint.style} {endpoint.path}"
        yield from (f"route {endpoint.style} {endpoint.path} {name}" for name in endpoint.arguments.model_fields)


def graph():
    definitions = definitions_for(CHECKOUT)
    assets = definitions.resolve_asset_graph()
    yield from (f"asset {key.to_user_string()}" for key in assets.get_all_asset_keys())
    yield from (f"check {key.asset_key.path[0]} {key.name}" for key in assets.asset_check_keys)
    yield from (f"job {job.name}" for job in definitions.jobs)
    yield from (f"sensor {sensor.name}" for sensor in definitions.sensors)
    for job in jobs():
        for step in job.pipeline.steps.values():
            for column in step.table.columns if step.table.published else ():
                yield f"column {step.table.qualified}.{column.name} {column.kind.value.lower()}"


def keys(place, kind):
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield f"{place}.{field.alias or name}"
            yield from keys(f"{place}.{field.alias or name}", field.annotation)
    for inner in get_args(kind):
        yield from keys(place, inner)


def rules():
    for file, path in starter.rule_files().items():
        name = f"rules {file}"
        header = next((line for line in path.read_text().splitlines() if not line.startswith("#")), "")
        yield from (name, *(f"{name} {column}" for column in header.split(",") if path.suffix == ".csv"))
    files = {"": ProjectSettings, "cash/": CashSettings, "collections/": CollectionsSettings, "alerts/": AlertSettings}
    for folder, model in files.items():
        yield from keys(f"setting {folder}settings", model)
    for module, file in MODULES_OF_SETTINGS.items():
        for model in vars(importlib.import_module(f"cashops.{module}")).values():
            if isinstance(model, type) and issubclass(model, BaseModel) and model.__module__.endswith(module):
                yield from (f"setting {file} {field.alias or name}" for name, field in model.model_fields.items())


def test_snapshot_of_the_public_surface():
    present = {*commands("cashops", typer.main.get_command(app)), *routes(), *graph(), *rules()}
    promised = set(PROMISED.read_text().splitlines())
    if os.environ.get("CASHOPS_UPDATE_SNAPSHOTS"):
        PROMISED.write_text("".join(f"{line}\n" for line in sorted(promised | present)))
    assert len(PROMISED.read_text().splitlines()) > 1000
    assert sorted(promised - present) == [], "Programs written against a release rely on these"
