"""Rule files as the console reads them: again and again, with at most one of them changed."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, ClassVar, TypeVar, cast

import polars as pl

from cashops.engine.rule_files import RuleFiles, spellings
from cashops.intake.layouts import Layout
from cashops.intake.options import FeedOptions

T = TypeVar("T")
# All that it depended on, what it gave, and what was found.
Reading = tuple[object, Any, tuple[str | None, int]]


class RememberingFiles(RuleFiles):
    # By path, the last two readings that had no fault, which in a preview are the file's and its draft's.
    _last: ClassVar[dict[str, list[Reading]]] = {}

    def _remembered(self, read: Callable[..., T | None], path: str, *how: object) -> T | None:
        asked = {name: self.contents[name] for name in spellings(path, self.contents)}, how
        kept = self._last.get(path, [])
        if known := next((each for each in kept if each[0] == asked), None):
            _, value, self.found[path] = known
        elif (value := read(path, *how)) is None:
            return None
        self._last[path] = [(asked, value, self.found[path]), *(each for each in kept if each is not known)][:2]
        return cast(T, value)

    def yaml(self, path: str, shape: type[T]) -> T | None:
        return self._remembered(super().yaml, path, shape)

    def table(self, path: str, layout: Layout, conventions: FeedOptions, currency: str) -> pl.DataFrame | None:
        return self._remembered(super().table, path, layout, conventions, currency)


@lru_cache(maxsize=8)
def _parsed(parse: Callable[[RuleFiles], Any], contents: frozenset[tuple[str, bytes]]) -> tuple[Any, tuple[str, ...]]:
    files = RememberingFiles(dict(sorted(contents)))
    return parse(files), tuple(map(str, files.problems))


def parsed(parse: Callable[[RuleFiles], T], contents: Mapping[str, bytes]) -> tuple[T, tuple[str, ...]]:
    """A domain's rules, which are shared and must not be changed, and their problems.

    A preview, the save after it and the version that follows all have the same few sets of files.
    """
    return _parsed(parse, frozenset(contents.items()))
