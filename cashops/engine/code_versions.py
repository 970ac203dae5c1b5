"""Hashes of just the code that something depends on, so that an upgrade makes again only what it may have changed."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import duckdb
import polars as pl

from cashops.core.files import digest
from cashops.engine.pipeline import WORDING_MACROS, Pipeline, Query

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^\s*from (cashops[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_ENGINE = "cashops.engine.builder"


def _path_of(module: str) -> Path | None:
    stem = _ROOT.joinpath(*module.split("."))
    return next((path for path in (stem.with_suffix(".py"), stem / "__init__.py") if path.exists()), None)


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def _hash(path: Path) -> str:
    return digest(_text(path))


@cache
def _needs(path: Path) -> frozenset[Path]:
    """The modules that a module imports, and the SQL and vocabulary that it may open."""
    text = _text(path)
    named = ((package, name) for package, names in _IMPORT.findall(text) for name in re.findall(r"\w+", names))
    modules = filter(None, (_path_of(f"{package}.{name}") or _path_of(package) for package, name in named))
    return frozenset((*modules, *_data_files(path, text)))


@cache
def _sql_files(domain: Path) -> list[Path]:
    return list(domain.rglob("*.sql"))


def _data_files(path: Path, text: str) -> Iterator[Path]:
    if "sql.read(" in text and "domains" in path.relative_to(_ROOT).parts:
        domain = next(folder for folder in path.parents if folder.parent.name == "domains")
        yield from (each for each in _sql_files(domain) if each.parent == path.parent or f'{each.stem}"' in text)
    if ".yaml" in text and "__file__" in text:
        yield from path.parent.rglob("*.yaml")


@cache
def of_modules(*modules: str) -> str:
    """Of these, all that they import, and the libraries that do their arithmetic."""
    reached: set[Path] = set()
    waiting = list(filter(None, map(_path_of, modules)))
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += _needs(path) if path.suffix == ".py" else ()
    return digest(duckdb.__version__, pl.__version__, sorted(map(_hash, reached)))


def of_query(pipeline: Pipeline, query: Query) -> str:
    """A description is no part of it."""
    table = query.table
    declared = table.ddl, table.key, [(column.nullable, column.values) for column in table.columns]
    code = of_modules(_ENGINE, *([query.function.__module__] if query.function else []))
    manner = [getattr(query, name, None) for name in ("blocking", "groups")]
    return digest(code, WORDING_MACROS, pipeline.macros, query.sql, declared, manner)[:12]
