"""Connections to published cash versions."""

from duckdb import DuckDBPyConnection

from cashops.cash import sql
from cashops.storage import versions
from cashops.storage.chain import WORDING_MACROS
from cashops.storage.project import Project
from cashops.storage.versions import Version

# The schema under which the earlier of two versions is seen.
EARLIER = "earlier_version"


def connect(project: Project, version: Version, earlier: Version | None = None) -> DuckDBPyConnection:
    con = versions.connect(project, [(version.domain, version), *([(EARLIER, earlier)] if earlier else [])])
    return con.execute(WORDING_MACROS + sql.read("macros"))
