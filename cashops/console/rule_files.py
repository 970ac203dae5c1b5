"""Rule files as the console reads them: again and again, with at most one of them changed."""

from typing import ClassVar

import polars as pl

from cashops.intake.layouts import Layout
from cashops.intake.options import FeedOptions
from cashops.intake.rule_files import RuleFiles, spellings


class RememberingFiles(RuleFiles):
    # By path, what was last read without a fault, after all that the reading depended on.
    _last: ClassVar[dict[str, tuple[object, pl.DataFrame, tuple[str | None, int]]]] = {}

    def table(self, path: str, layout: Layout, conventions: FeedOptions, currency: str) -> pl.DataFrame | None:
        asked = {name: self.contents[name] for name in spellings(path, self.contents)}, layout, conventions, currency
        if (last := self._last.get(path)) and last[0] == asked:
            _, frame, self.found[path] = last
            return frame
        if (rows := super().table(path, layout, conventions, currency)) is not None:
            self._last[path] = asked, rows, self.found[path]
        return rows
