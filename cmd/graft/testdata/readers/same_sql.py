"""Checks that sqlglot reads each query that graft printed as it reads the source.

The arguments are a file of the sources, their key, and a file of the printed queries. Both are JSON Lines.
"""

import json
import sys
from pathlib import Path

import sqlglot


def column(path: str, key: str) -> list[str]:
    return [json.loads(line)[key] for line in Path(path).read_text(encoding="utf-8").splitlines()]


def normal_form(query: str) -> str:
    # Some corpora have a space inside this operator, which sqlglot refuses.
    return sqlglot.parse_one(query.replace("! =", "!="), dialect="sqlite").sql(dialect="sqlite")


for source, printed in zip(
    column(sys.argv[1], sys.argv[2]), column(sys.argv[3], "Printed"), strict=True
):
    if normal_form(source) != normal_form(printed):
        print(f"{source} is printed as {printed}")
