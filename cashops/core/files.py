"""Listing files, writing them so that a reader sees all of one or none of it, and naming things by their content."""

import hashlib
import os
import re
import uuid
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from cashops.core.errors import Refused

_UNFINISHED_SUFFIXES = (".part", ".partial", ".filepart", ".crdownload", ".download", ".tmp", ".swp", "~")
_SYNCS_AT_ONCE = 8
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_SYSTEM_FOLDERS = ("lost+found", "system volume information", "$recycle.bin")


class Unreadable(Refused):
    """A file or folder is there, but what it holds cannot be known."""


def readable(name: str) -> str:
    """A file's name as text that can be stored and shown. A byte that is not UTF-8 is written as in `M%E4rz.csv`."""
    return name if name.isascii() else re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:X}", name)


def as_on_disk(name: str) -> str:
    """The name that `readable` was given, if it changed it."""
    return re.sub("%([89A-F][0-9A-F])", lambda byte: chr(0xDC00 + int(byte[1], 16)), name)


def _sync(path: Path) -> None:
    with path.open("rb") as written:
        os.fsync(written.fileno())


@contextmanager
def replacing(path: Path, draft_name: str | None = None) -> Iterator[Path]:
    """Yield a hidden neighbour to write, which takes the place of `path` if all goes well.

    A sole writer can name the draft, and so write over the one that it left when it was killed.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{draft_name or uuid.uuid4().hex}.part")
    try:
        yield draft
        _sync(draft)
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_together(contents: Mapping[Path, bytes]) -> Iterator[Path]:
    """Yields each file once it is in place. Their waits for the disk overlap, and a sole writer is assumed."""
    drafts = {path: path.with_name(f".{path.name}.part") for path in contents}
    try:
        for folder in {path.parent for path in contents}:
            folder.mkdir(parents=True, exist_ok=True)
        for path, content in contents.items():
            drafts[path].write_bytes(content)
        with ThreadPoolExecutor(_SYNCS_AT_ONCE) as pool:
            list(pool.map(_sync, drafts.values()))
        for path in contents:
            drafts[path].replace(path)
            del drafts[path]
            yield path
    finally:
        for draft in drafts.values():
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


def _unreadable(path: Path | str, error: OSError) -> Unreadable:
    cause = "it is a link that leads nowhere" if isinstance(error, FileNotFoundError) else error.strerror
    return Unreadable(f"{readable(os.fspath(path))} cannot be read ({cause}). Let cashops read it, or remove it.")


@contextmanager
def unless_absent(path: Path | str) -> Iterator[None]:
    """Skips work on a path that is not there. Any other failure is raised, so that none passes for "nothing there".

    That includes a link, at the path or above it, whose target is missing, as when a share is not mounted.
    """
    try:
        yield
    except FileNotFoundError as error:
        if broken := [each for each in (Path(path), *Path(path).parents) if each.is_symlink() and not each.exists()]:
            raise _unreadable(broken[0], error) from None
    except OSError as error:
        raise _unreadable(path, error) from None


def content_of(path: Path) -> bytes:
    """A file's bytes, or none if there is no such file."""
    with unless_absent(path):
        return path.read_bytes()
    return b""


def listing(folder: Path | str) -> list[os.DirEntry[str]]:
    """A folder's entries, but for hidden ones and the system's own. Unlike `Path.glob`, it fails if it cannot look."""
    with unless_absent(folder), os.scandir(folder) as entries:
        return [entry for entry in entries if entry.name[0] != "." and entry.name.lower() not in _SYSTEM_FOLDERS]
    return []


def visible_entries(folder: Path | str, below: bool = True) -> Iterator[os.DirEntry[str]]:
    """The files in a folder and by default below it, but for hidden ones, lock files and unfinished downloads."""
    for entry in listing(folder):
        if entry.is_symlink():
            with unless_absent(entry.path):
                entry.stat()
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
    found = (f"{folder}/{name}" for folder, _, names in os.walk(Path(__file__).parents[1]) for name in names)
    sources = sorted(path for path in found if path.endswith((".py", ".sql", ".yaml")))
    return hashlib.sha256(b"\0".join(Path(path).read_bytes() for path in sources)).hexdigest()[:12]
