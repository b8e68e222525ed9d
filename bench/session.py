"""One session of the benchmark, in graft's client or in DuckDB's. The command beside it runs this.

It reads a JSON list of questions, and asks each once, in order, for a DataFrame.
It writes what `measurement` in measure.go holds, for each.
"""

import functools
import json
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas

Question = dict[str, str]
Client = Callable[[Question], pandas.DataFrame]


def graft_client() -> Client:
    import graft

    store = functools.cache(graft.open)
    return lambda question: store(question["Store"]).run(graft.Rules(question["Rules"])).to_pandas()


def duckdb_client() -> Client:
    import duckdb

    connection = duckdb.connect("bench.duckdb", read_only=True)
    return lambda question: connection.execute(question["SQL"]).df()


def spelled(column: pandas.Series) -> pandas.Series:
    """Returns a column as text, in which a number's type makes no difference."""
    if pandas.api.types.is_numeric_dtype(column):
        return column.astype(float).round(9).astype(str).str.removesuffix(".0")
    return column.astype(str)


def digest(frame: pandas.DataFrame) -> int:
    """Returns a hash of the rows, in any order. It takes a few at a time, to spare memory."""
    total, step = 0, 20_000
    for start in range(0, len(frame), step):
        rows = frame.iloc[start : start + step].apply(spelled)
        total += int(pandas.util.hash_pandas_object(rows, index=False).sum())
    return total % 2**64


def peak_memory() -> int:
    """Adds up the peaks of this process and of any child, which only Linux shows."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    children = [path.read_text() for path in Path("/proc/self/task").glob("*/children")]
    processes = ["self", *" ".join(children).split()]
    statuses = [Path("/proc", process, "status").read_text() for process in processes]
    return sum(int(status.partition("VmHWM:")[2].split()[0]) << 10 for status in statuses)


def measure(ask: Client, question: Question) -> dict[str, object]:
    start = time.perf_counter_ns()
    frame = ask(question)
    elapsed = time.perf_counter_ns() - start
    return {
        "Time": elapsed,
        "Memory": peak_memory(),
        "Rows": len(frame),
        "Hash": digest(frame),
        "First": str(frame.head(1).to_numpy().tolist()),
    }


if __name__ == "__main__":
    client = {"graft": graft_client, "duckdb": duckdb_client}[sys.argv[1]]()
    json.dump([measure(client, question) for question in json.load(sys.stdin)], sys.stdout)
