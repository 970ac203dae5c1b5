"""The domain's SQL files, and the ways to declare a table or a check from one."""

from pathlib import Path

from cashops.engine.sql_files import SqlFiles

FILES = SqlFiles(Path(__file__).parent)
read, queried, computed, must, should = FILES.read, FILES.queried, FILES.computed, FILES.must, FILES.should
compared, grouped = FILES.compared, FILES.grouped
