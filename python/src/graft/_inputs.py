"""Turns Python's values into the words, JSON and files in memory that a request holds."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from graft import _tables
from graft._errors import UsageError
from graft._result import Result, Table

if TYPE_CHECKING:
    import datasets
    import pandas
    import pyarrow


@dataclass(frozen=True)
class Rules:
    """The text of a rule file, for wherever one may be named."""

    text: str


class Term:
    """A compound term, as the value of a parameter: `Term("stateid", "texas")`."""

    def __init__(self, functor: str, *args: Value) -> None:
        self.functor, self.args = functor, args


StrPath: TypeAlias = str | os.PathLike[str]
Value: TypeAlias = "str | int | float | Term | Iterable[Value]"
Records: TypeAlias = (
    "pandas.DataFrame | datasets.Dataset | pyarrow.Table | Result | Table"
    " | Iterable[Mapping[str, object]]"
)
Option: TypeAlias = (
    "StrPath | float | Rules | Records | Iterable[StrPath | int | Rules]"
    " | Mapping[str, Value] | None"
)


class Inputs:
    """Collects the files in memory of one request."""

    def __init__(self) -> None:
        self.texts: dict[str, bytes] = {}

    def convert(self, value: object) -> object:
        """Returns an argument or option as JSON's types. Data is replaced by a file's name."""
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Rules):
            return self._add("rules", value.text.encode())
        if _tables.is_frame(value):
            return self._add("records", _tables.parquet(value))
        if isinstance(value, Mapping):
            raise UsageError("give records as a DataFrame, one Dataset or a list of dicts")
        if not isinstance(value, Iterable):
            return _tables.plain(value)
        items = list(value)
        if items and all(isinstance(item, Mapping) for item in items):
            return self._add("records", _tables.json_lines(items))
        if any(isinstance(item, list | tuple) for item in items):
            raise UsageError('give each record as a dict, such as {"text": ..., "meaning": ...}')
        return [self.convert(item) for item in items]

    def _add(self, kind: str, data: bytes) -> str:
        name = f"<{kind} {len(self.texts) + 1}>" if self.texts else f"<{kind}>"
        self.texts[name] = data
        return name


def parameter(value: object) -> object:
    """Returns the JSON of a parameter's value."""
    if isinstance(value, float) and not math.isfinite(value):
        raise UsageError(f"a parameter cannot be {value}")
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Term):
        return {"functor": value.functor, "args": parameter(value.args)}
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return [parameter(item) for item in value]
    return parameter(_tables.plain(value))
