"""Edits the text of a YAML file, keeping its comments."""

import io
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML

from cashops.core.text import decode


def _update_list(entries: list[Any], changes: Mapping[int, Mapping[str, Any]]) -> None:
    for place in sorted(changes, reverse=True):
        if place == len(entries):
            entries.append({})
        if not isinstance(entries[place], Mapping):
            entries[place] = {}
        _update(entries[place], changes[place])
        if not entries[place]:
            del entries[place]


def _update(parent: Any, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        key = next((each for each in parent if str(each) == name), name)  # 1010 is loaded as a number
        if isinstance(value, Mapping) and any(isinstance(place, int) for place in value):
            parent[key] = parent[key] if isinstance(parent.get(key), list) else []
            _update_list(parent[key], value)
        elif isinstance(value, Mapping):
            parent[key] = parent[key] if isinstance(parent.get(key), Mapping) else {}
            _update(parent[key], value)
        elif value is not None:
            parent[key] = value
        if value is None or (isinstance(value, Mapping) and not parent[key]):
            parent.pop(key, None)


def with_values(content: bytes, changes: Mapping[str, Any]) -> str:
    """None removes a value, and a key that is left with nothing under it goes too.

    Whole numbers as keys are places in a list, from 0. The one after the last adds an entry.
    """
    yaml = YAML()
    yaml.preserve_quotes, yaml.default_flow_style, yaml.width = True, False, 120
    yaml.indent(sequence=4, offset=2)
    text = decode(content)
    document = yaml.load(text)
    had_values, top = bool(document), document or {}
    _update(top, changes)
    yaml.dump(top, written := io.StringIO())
    # A file of nothing but comments loads as nothing, so its comments are put back by hand.
    comments = "" if had_values else "".join(line for line in text.splitlines(True) if line.strip() != "{}").rstrip()
    return (f"{comments}\n\n" if comments else "") + (written.getvalue() if top else "")
