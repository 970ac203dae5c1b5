"""A domain's SQL. Each file lies in the folder of its topic, and goes by its name, which is unique in the domain."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cashops.engine.groups import Groups
from cashops.engine.pipeline import Check, Step
from cashops.engine.tables import Table

if TYPE_CHECKING:
    from jinja2 import Environment


class SqlFiles:
    """`ledger/files.sql` is called `files`, and `ledger/checks/ids_are_unique.sql` is `checks/ids_are_unique`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._texts: dict[object, str] = {}

    @cached_property
    def paths(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for path in self._folder.rglob("*.sql"):
            parts = path.relative_to(self._folder).with_suffix("").parts
            if found.setdefault("/".join(parts[1:] or parts), path) != path:
                raise ValueError(f"{path} has the name of another topic's file")
        return found

    def read(self, name: str, **names: object) -> str:
        """A file may be a Jinja template, so that one text serves several tables. Only code gives it `names`."""
        key = name, *names.items()
        if key not in self._texts:
            text = self._as_written(name)
            self._texts[key] = (
                self._templates.get_template(name).render(names) if "{%" in text or "{{" in text else text
            )
        return self._texts[key]

    def _as_written(self, name: str) -> str:
        return self.paths[name.removesuffix(".sql")].read_text(encoding="utf-8")

    @cached_property
    def _templates(self) -> "Environment":
        from jinja2 import Environment, FunctionLoader, StrictUndefined

        return Environment(loader=FunctionLoader(self._as_written), undefined=StrictUndefined, autoescape=False)

    def queried(self, *tables: Table, **more: Any) -> list[Step]:
        """Each is made by the file of its name."""
        return [Step(table=each, sql=self.read(each.name), files=(self.paths[each.name],), **more) for each in tables]

    def compared(self, *tables: Table) -> list[Step]:
        """Each is worked out whole, but only the rows that differ are written, and shown to its readers."""
        return self.queried(*tables, groups=Groups())

    def grouped(self, table: Table, group: str, **inputs: str) -> Step:
        """Worked out only for the groups that have changed in these inputs. See `groups`."""
        [step] = self.queried(table, groups=Groups.of(group, **inputs))
        return step

    def computed(self, table: Table, function: Callable[..., Any], *queries: str, **more: Any) -> Step:
        """`queries` are the files that the function runs."""
        files = tuple(self.paths[name] for name in queries)
        return Step(table=table, function=function, sql="\n".join(map(self.read, queries)), files=files, **more)

    def must(self, table: Table, name: str, doc: str, **names: object) -> Check:
        """A check that stops the run."""
        return self._check(table, name, doc, True, names)

    def should(self, table: Table, name: str, doc: str) -> Check:
        """A check that only warns."""
        return self._check(table, name, doc, False, {})

    def _check(self, table: Table, name: str, doc: str, blocking: bool, names: dict[str, object]) -> Check:
        sql, path = self.read(f"checks/{name}", **names), self.paths[f"checks/{name}"]
        return Check(table=table, name=name, doc=doc, blocking=blocking, sql=sql, files=(path,))


def given(table: Table) -> Step:
    """A table whose rows are one of the run's inputs."""
    return Step(table=table, sql=f"from input_{table.name}_rows")
