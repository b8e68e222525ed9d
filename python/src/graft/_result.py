"""What a command returns."""

from __future__ import annotations

import contextlib
import functools
import html
import json
import uuid
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from graft._errors import UsageError
from graft._process import Message

if TYPE_CHECKING:
    import datasets
    import pandas
    import pyarrow

_SHOWN_ROWS = 10
# For fewer rows, waking threads takes longer than the work.
_MANY_ROWS = 10_000

_STYLE = """<style>
.graft table { table-layout: auto }
.graft table th { text-align: left; white-space: nowrap }
.graft table td { text-align: left; white-space: pre-wrap; overflow-wrap: anywhere }
.graft figure { margin: 0 0 .6em; padding: .5em; color: #1f2933; background: #fff }
.graft figure div { overflow-x: auto }
.graft figcaption { font-size: 1.2em }
.graft mark { background: #ffe08a; border-radius: 3px; padding: 0 2px }
.graft small { color: #616e7c; margin: 0 .5em }
</style>"""


class Table:
    """Rows under a `heading`. Iterating gives a dict for each."""

    def __init__(self, description: Message, buffers: list[bytes]) -> None:
        self.heading: str = description["heading"]
        self._description, self._buffers = description, buffers

    def __len__(self) -> int:
        return int(self._description["rows"])

    def __bool__(self) -> bool:
        """Gives the answer to a yes-or-no question, and otherwise whether there is a row."""
        if [column["type"] for column in self._description.get("columns", ())] == ["boolean"]:
            return bool(self.to_arrow()[0][0].as_py())
        return len(self) > 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self.to_arrow().to_batches(max_chunksize=10_000):
            yield from batch.to_pylist()

    @functools.cached_property
    def _arrow(self) -> pyarrow.Table:
        import pyarrow

        columns = [_array(column, self._buffers) for column in self._description["columns"]]
        return pyarrow.Table.from_arrays(columns, names=self._description["names"])

    def to_arrow(self) -> pyarrow.Table:
        return self._arrow

    def to_pandas(self) -> pandas.DataFrame:
        """Returns a DataFrame, in which integers beside a missing value stay integers."""
        import pyarrow

        frame = self._arrow.to_pandas(integer_object_nulls=True, use_threads=len(self) > _MANY_ROWS)
        for place, column in enumerate(self._arrow.columns):
            if column.null_count and pyarrow.types.is_integer(column.type):
                frame.isetitem(place, frame.iloc[:, place].astype("Int64"))
        return frame

    def to_dataset(self) -> datasets.Dataset:
        """Returns a Hugging Face dataset. It needs the package `datasets`."""
        import datasets
        import pyarrow

        # Datasets concatenate only if their types are the same, and theirs have 32-bit offsets.
        schema = pyarrow.schema(f.with_type(_ordinary(f.type)) for f in self._arrow.schema)
        batches = [batch.cast(schema) for batch in self._arrow.to_batches(max_chunksize=10_000)]
        return datasets.Dataset(pyarrow.Table.from_batches(batches, schema))

    def __repr__(self) -> str:
        head = self._arrow.slice(0, _SHOWN_ROWS).to_pandas(integer_object_nulls=True)
        grid = head.to_string(index=False, max_colwidth=60) if len(self) else ""
        return "\n".join(filter(None, [self.heading, grid, self._tally(len(head))]))

    def _tally(self, shown: int) -> str:
        rows = "1 row" if len(self) == 1 else f"{len(self):,} rows"
        return rows if shown == len(self) else f"the first {shown} of {rows}"

    def _html(self) -> str:
        figures: list[str] = self._description.get("figures", [])
        head = self._arrow.slice(0, len(figures) if any(figures) else _SHOWN_ROWS)
        rows = ["".join(f"<th>{html.escape(name)}</th>" for name in head.column_names)]
        for number, cells in enumerate(zip(*(c.to_pylist() for c in head.columns), strict=True)):
            rows.append("".join(f"<td>{html.escape(_abridged(cell))}</td>" for cell in cells))
            if any(figures):
                rows.append(f'<td colspan="{len(cells)}">{figures[number]}</td>')
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        # Drawings are numbered within one table, but a notebook is one page of many tables.
        prefix = f"graft-{uuid.uuid4().hex}-"
        body = body.replace('id="drawing', f'id="{prefix}').replace('="#drawing', f'="#{prefix}')
        heading = f"<h4>{html.escape(self.heading)}</h4>" if self.heading else ""
        return f"{heading}<table>{body}</table><p>{self._tally(len(head))}</p>"

    def _repr_html_(self) -> str:
        return _fragment(self._html())


class _Records(Table):
    """The records of a corpus, which arrive as JSON Lines."""

    def __init__(self, lines: bytes) -> None:
        super().__init__({"heading": "", "rows": lines.count(b"\n")}, [lines])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(json.loads, self._buffers[0].splitlines())

    @functools.cached_property
    def _arrow(self) -> pyarrow.Table:
        import pyarrow

        records = list(self)
        keys = dict.fromkeys(key for record in records for key in record)
        return pyarrow.table({key: _column([r.get(key) for r in records]) for key in keys})


def _column(values: list[object]) -> pyarrow.Array:
    """Gives values the one type that holds them all, or else makes them strings."""
    import pyarrow

    kinds = {type(value) for value in values if value is not None}
    if float in kinds and {v for v in values if isinstance(v, str)} <= {"inf", "-inf"}:
        values = [float(v) if isinstance(v, str) else v for v in values]  # JSON has no infinity
    if bool not in kinds or len(kinds) == 1:  # beside a float, Arrow takes True for 1.0
        with contextlib.suppress(pyarrow.ArrowException, OverflowError):
            return pyarrow.array(values)
    return pyarrow.array(
        [
            v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False)
            for v in values
        ]
    )


class Result:
    """What a command returned: `tables`, or else `text`, and `notes` about its work.

    Most commands return one table, and the result then stands for it. A result holds
    its own data, so it stays valid whatever happens to the store.
    """

    def __init__(self, reply: Message, buffers: list[bytes]) -> None:
        self.tables = [Table(table, buffers) for table in reply.get("tables", ())]
        if "records" in reply:
            self.tables.append(_Records(buffers[reply["records"]]))
        self.notes: str = "\n".join(reply.get("notes", ()))
        self._printed = buffers[reply["printed"]]

    @property
    def text(self) -> str:
        """The result of a command that has no table, or was given a `format`."""
        return self._printed.decode()

    def __bytes__(self) -> bytes:
        return self._printed

    def _only_table(self) -> Table:
        if not self.tables:
            raise UsageError("this result has no table: see its text and notes")
        if len(self.tables) > 1:
            raise UsageError(f"this result has {len(self.tables)} tables: choose from .tables")
        return self.tables[0]

    def to_arrow(self) -> pyarrow.Table:
        return self._only_table().to_arrow()

    def to_pandas(self) -> pandas.DataFrame:
        return self._only_table().to_pandas()

    def to_dataset(self) -> datasets.Dataset:
        """Returns a Hugging Face dataset. It needs the package `datasets`."""
        return self._only_table().to_dataset()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self._only_table())

    def __len__(self) -> int:
        return sum(map(len, self.tables))

    def __bool__(self) -> bool:
        return not self.tables or any(self.tables)

    def _words(self) -> str:
        printed = self._printed.decode(errors="replace").rstrip("\n")
        return "\n".join(filter(None, [printed, self.notes]))

    def __repr__(self) -> str:
        return "\n\n".join(filter(None, [*map(repr, self.tables), self._words()]))

    def _repr_html_(self) -> str:
        words = f"<pre>{html.escape(self._words())}</pre>" if self._words() else ""
        return _fragment("".join(table._html() for table in self.tables) + words)


def _fragment(body: str) -> str:
    # The two further classes keep MathJax from typesetting the text between $0 and $1.
    return f'<div class="graft tex2jax_ignore mathjax_ignore">{_STYLE}{body}</div>'


def _abridged(cell: object) -> str:
    """Cuts a list short, since a span tree would fill the screen. Text stays whole."""
    text = "" if cell is None else str(cell)
    return f"{text[:60]}…" if isinstance(cell, list) and len(text) > 60 else text


def _ordinary(kind: pyarrow.DataType) -> pyarrow.DataType:
    """Returns the type that Arrow infers for Python's strings and lists, in place of a large one."""
    import pyarrow

    if pyarrow.types.is_large_list(kind):
        return pyarrow.list_(_ordinary(kind.value_type))
    return pyarrow.string() if pyarrow.types.is_large_string(kind) else kind


def _array(column: Message, buffers: list[bytes]) -> pyarrow.Array:
    """Builds an array as internal/front/pipe/table.go describes it."""
    import pyarrow
    import pyarrow.compute

    length, offsets = column["length"], pyarrow.py_buffer(buffers[column["offsets"]])
    if column["type"] == "list":
        items = _array(column["items"], buffers)
        kind = pyarrow.large_list(items.type)
        values = pyarrow.Array.from_buffers(kind, length, [None, offsets], children=[items])
    else:
        text = pyarrow.py_buffer(buffers[column["text"]])
        values = pyarrow.Array.from_buffers(pyarrow.large_string(), length, [None, offsets, text])
        if column["type"] != "text":
            kind = {"integer": "int64", "float": "float64", "boolean": "bool"}[column["type"]]
            if column["empty"]:
                values = pyarrow.compute.if_else(pyarrow.compute.equal(values, ""), None, values)
            values = values.cast(kind)
    if "codes" in column:
        codes = pyarrow.py_buffer(buffers[column["codes"]])
        rows = codes.size // 4
        values = values.take(pyarrow.Array.from_buffers(pyarrow.int32(), rows, [None, codes]))
    return values
