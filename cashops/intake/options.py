"""How the files of one inbox folder are read: an entry of `rules/feeds.yaml`."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from cashops.storage.yaml_files import Settings

OneOrMore = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]


class FeedOptions(Settings):
    columns: dict[str, OneOrMore] = {}  # noqa: RUF012 (pydantic copies defaults)
    constants: dict[str, str] = {}  # noqa: RUF012
    ledger: str = "main"
    sign: Literal["inflow_positive", "outflow_positive"] = "inflow_positive"
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal[".", ","] | None = None
    sheets: OneOrMore = ()
    ignore: OneOrMore = ()
    unknown_columns: Literal["warn", "fail"] = "warn"
    bad_rows: Literal["fail", "quarantine"] = "fail"
    replaces: Literal["ids", "date_range", "account_date_range"] = "ids"
    # Whether a file lists every record that exists. Each domain has its own default.
    snapshots: Literal["complete", "partial"] | None = None

    def overridden_by(self, child: "FeedOptions") -> "FeedOptions":
        changes = {name: getattr(child, name) for name in child.model_fields_set}
        changes |= {"columns": self.columns | child.columns, "constants": self.constants | child.constants}
        return self.model_copy(update=changes)
