"""Makes records of what `score` and `pick` are given."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from graft import _tables
from graft._errors import UsageError, warn

_LONGEST_RECORD = 1 << 20
_NO_CHARACTER = re.compile("[\0\ud800-\udfff]")


class Meanings(list[dict[str, str]]):
    """The records of bare meanings, which only their order pairs with the gold."""


def gold(side: object) -> object:
    """Refuses a meaning that is no string, since a fault in the gold is the caller's."""
    items = _items(side)
    if items is None:
        return side
    for item in items:
        if not isinstance(item, str | Mapping) and not _tables.is_missing(item):
            raise UsageError(f"a meaning must be a string, not {type(item).__name__}")
    return [item if isinstance(item, Mapping) else _record(item) for item in items]


def predictions(side: Any) -> object:  # noqa: ANN401
    """Blanks each prediction that graft could not be sent, so that it alone scores 0."""
    if _tables.is_pandas(side):
        return side.mask(side.map(_is_junk).to_numpy(bool))
    items = _items(side)
    if items is None:
        return side
    has_strings = any(isinstance(item, str) for item in items)
    if not has_strings and any(isinstance(item, Mapping) for item in items):
        return [_without_junk(item) if isinstance(item, Mapping) else {} for item in items]
    if not has_strings and not all(map(_tables.is_missing, items)):
        warn("no prediction is a string, so each scores 0; decode any token ids first")
    return Meanings(_record(s if isinstance(s, str) and not _is_junk(s) else "") for s in items)


def targets(side: object) -> object:
    """Makes a record of each text in a list."""
    items = _listed(side)
    if items is None:
        return side
    if not items:
        raise UsageError("there is no target to pick for")
    return [item if isinstance(item, Mapping) else {"text": item} for item in items]


def _listed(side: object) -> list[object] | None:
    """Returns None for a name, a path or a frame."""
    if isinstance(side, str | Mapping) or _tables.is_frame(side) or not isinstance(side, Iterable):
        return None
    return side.to_pylist() if hasattr(side, "to_pylist") else list(side)


def _items(side: object) -> list[object] | None:
    items = _listed(side)
    if items is None:
        return None
    if not items:
        raise UsageError("there is nothing to score")
    return [_tables.json_text(item).decode() if _is_calls(item) else item for item in items]


def _is_calls(item: object) -> bool:
    """Tells a list of tool calls, which is a meaning as its JSON, from any other list."""
    return (
        isinstance(item, list)
        and all(isinstance(call, dict) for call in item)
        and not _is_junk(item)
    )


def _record(meaning: object) -> dict[str, str]:
    return {"meaning": meaning if isinstance(meaning, str) else ""}


def _without_junk(record: Mapping[str, object]) -> dict[str, object]:
    return {key: None if _is_junk(value) else value for key, value in record.items()}


def _is_junk(value: object) -> bool:
    if isinstance(value, str):
        return len(value) > _LONGEST_RECORD or _NO_CHARACTER.search(value) is not None
    try:
        _tables.json_text(value)
    except (TypeError, ValueError, RecursionError):
        return True
    return False
