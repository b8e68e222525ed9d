"""Writes records as a file in memory.

A frame travels as Parquet, so it gives the facts that its own Parquet file would, by the same
reader. Dicts have no column types, and travel as JSON Lines.
"""

from __future__ import annotations

import datetime
import decimal
import io
import json
import math
import uuid
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from graft._errors import UsageError

if TYPE_CHECKING:
    import pandas
    import pyarrow


def is_pandas(value: object) -> bool:
    return hasattr(value, "iloc") and getattr(value, "ndim", None) == 2


def is_frame(value: object) -> bool:
    """Knows frames by their attributes, so that no library is imported just to ask."""
    is_arrow = hasattr(value, "column_names") and hasattr(
        value, "num_rows"
    )  # or a dataset, but no stream
    return is_pandas(value) or is_arrow or hasattr(value, "to_dicts")


def parquet(frame: Any) -> bytes:  # noqa: ANN401
    """Writes a DataFrame of pandas or Polars, a Hugging Face dataset or an Arrow table."""
    import pyarrow

    if is_pandas(frame):
        table = _table_of_pandas(frame)
    elif isinstance(frame, Mapping):
        raise UsageError(f"give one Dataset, such as the part {next(iter(frame), 'train')!r}")
    elif hasattr(frame, "with_format"):
        table = frame.with_format("arrow")[:]
    else:
        table = pyarrow.table(frame)
    return _write(table)


def _write(table: pyarrow.Table) -> bytes:
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file, compression="none", write_statistics=False)
    return file.getvalue()


def _table_of_pandas(frame: pandas.DataFrame) -> pyarrow.Table:
    """Names the levels of the index as `to_parquet` does."""
    import pyarrow

    names = [str(name) for name in frame.columns]
    columns = [_column(values) for _, values in frame.items()]
    for level, name in enumerate(frame.index.names):
        if name is None:
            name = f"__index_level_{level}__"
        if name not in frame.columns:
            names.append(str(name))
            columns.append(_column(frame.index.get_level_values(level)))
    return pyarrow.Table.from_arrays(columns, names=names)


def _column(values: pandas.Series) -> pyarrow.Array:
    """Gives a column its type, or else the type JSON, in which each value keeps its own."""
    import pyarrow

    try:
        column = pyarrow.array(values, from_pandas=True)
        _write(pyarrow.table([column[:0]], names=["trial"]))  # Parquet lacks some of Arrow's types
    except (pyarrow.ArrowException, OSError, OverflowError, UnicodeError):
        texts = [None if is_missing(value) else json_text(value) for value in values]
        column = pyarrow.array(texts, pyarrow.string()).cast(pyarrow.json_())
    return column


def json_lines(records: Iterable[Mapping[str, object]]) -> bytes:
    return b"".join(json_text(dict(record)) + b"\n" for record in records)


def json_text(value: object) -> bytes:
    text = _encoder.encode(value)
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        excerpt = text[max(error.start - 30, 0) : error.end]
        raise UsageError(f"a lone surrogate, which is no character, ends {excerpt!a}") from None


def is_missing(value: object) -> bool:
    """Tells None, NaN and pandas's NA and NaT from other values."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def plain(value: object) -> object:
    """Converts what JSON has no type for, such as NumPy's numbers, as it is read from Parquet."""
    if is_missing(value):
        return None
    if isinstance(value, datetime.date | datetime.time | uuid.UUID):
        return str(value)
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if type(value).__name__ == "Interval":  # as from pandas.cut
        return str(value)
    if isinstance(value, decimal.Decimal):
        return float(value) if "." in str(value) or not value.is_finite() else int(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise UsageError(f"graft cannot take a value of type {type(value).__name__}")


_encoder = json.JSONEncoder(ensure_ascii=False, default=plain)
