"""Writing files so that a reader sees all of one or none of it, and naming things by their content."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

_UNFINISHED_SUFFIXES = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", ".swp", "~")
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@contextmanager
def replacing(path: Path, draft_name: str | None = None) -> Iterator[Path]:
    """Yield a hidden neighbour to write, which takes the place of `path` if all goes well.

    A sole writer can name the draft, and so write over the one that it left when it was killed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{draft_name or uuid.uuid4().hex}.part")
    try:
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


def is_finished(name: str) -> bool:
    """Whether a file's name is other than that of a lock file, an unfinished download or a system's own file."""
    name = name.lower()
    return not (name.startswith("~$") or name.endswith(_UNFINISHED_SUFFIXES) or name in _SYSTEM_FILES)


def sync_folder(folder: Path) -> None:
    """Makes the names in a folder last through a power cut. Windows has no way to ask."""
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def visible_entries(folder: Path | str, below: bool = True) -> Iterator[os.DirEntry[str]]:
    """The files in a folder and by default below it, but for hidden ones, lock files and unfinished downloads."""
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from visible_entries(entry.path) if below else ()
        elif is_finished(entry.name):
            yield entry


def visible_files(folder: Path, below: bool = True) -> list[Path]:
    return sorted(map(Path, visible_entries(folder, below)))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(*parts: object) -> str:
    """A short hash of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


@cache
def code_version() -> str:
    """A hash of the installed source, so that an upgrade rebuilds whatever is rebuildable."""
    package = Path(__file__).parent.parent
    sources = sorted(path for path in package.rglob("*") if path.suffix in (".py", ".sql"))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()[:12]
