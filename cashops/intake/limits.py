"""Bounds on what is read, well above real use, so that a wrong file is refused before it exhausts the machine."""

import io
import zipfile
from xml.parsers import expat

from cashops.storage.problems import Refused

LARGEST_FILE = 2 * 1024**3
LARGEST_UNZIPPED = 2 * 1024**3
# Real workbooks expand about ten times. Small files may expand more, since that harms nothing.
LARGEST_EXPANSION = 200
HARMLESS_SIZE = 50 * 1024**2
LONGEST_CELL = 100_000
MOST_COLUMNS = 2_000
DEEPEST_XML = 100
LAST_HEADER_ROW = 500


def check_size(size: int) -> None:
    if size == 0:
        raise Refused("The file is empty. Export it again, or remove it.")
    if size > LARGEST_FILE:
        raise Refused(f"It is over the limit of {LARGEST_FILE // 1024**2:,} MB for one file. Export it in parts.")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > LARGEST_UNZIPPED or unpacked > max(HARMLESS_SIZE, LARGEST_EXPANSION * packed):
        raise Refused(
            f"It would unpack to {unpacked // 1024**2:,} MB, past the limit of {LARGEST_UNZIPPED // 1024**2:,} MB "
            f"or {LARGEST_EXPANSION} times its size. Export it in parts."
        )


def check_zip(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_expansion(len(content), sum(member.file_size for member in archive.infolist()))


def check_xml(content: str) -> None:
    """Refuse deep nesting, and the document types through which entities expand."""
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > DEEPEST_XML:
            raise Refused(f"Its XML nests past the limit of {DEEPEST_XML} levels. Export it again.")

    def leave(*_: object) -> None:
        nonlocal depth
        depth -= 1

    def refuse_doctype(*_: object) -> None:
        raise Refused("Its XML declares a document type, which is not accepted. Export it again.")

    parser = expat.ParserCreate(namespace_separator="}")  # as ElementTree will read it
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise Refused(f"Its XML is damaged or cut short ({error}). Download it again.") from None
