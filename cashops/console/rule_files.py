"""Rule files as the console reads them: again and again, with at most one of them changed."""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast

import polars as pl

from cashops.intake.layouts import Layout
from cashops.intake.options import FeedOptions
from cashops.intake.rule_files import RuleFiles, spellings

T = TypeVar("T")


class RememberingFiles(RuleFiles):
    # By path, the last reading that had no fault: all that it depended on, what it gave, and what was found.
    _last: ClassVar[dict[str, tuple[object, Any, tuple[str | None, int]]]] = {}

    def _remembered(self, read: Callable[..., T | None], path: str, *how: object) -> T | None:
        asked = {name: self.contents[name] for name in spellings(path, self.contents)}, how
        if (last := self._last.get(path)) and last[0] == asked:
            self.found[path] = last[2]
            return cast(T, last[1])
        if (value := read(path, *how)) is not None:
            self._last[path] = asked, value, self.found[path]
        return value

    def yaml(self, path: str, shape: type[T]) -> T | None:
        return self._remembered(super().yaml, path, shape)

    def table(self, path: str, layout: Layout, conventions: FeedOptions, currency: str) -> pl.DataFrame | None:
        return self._remembered(super().table, path, layout, conventions, currency)
