"""One table gives the same facts by every road, and they are the values that pyarrow shows."""

import datetime
import decimal
import json
import math
import random
import uuid
from pathlib import Path

import datasets
import numpy
import pandas
import pyarrow
import pyarrow.dataset
import pyarrow.parquet
import pytest

import graft

BIG = 2**53 + 1


def pairs(count):
    return {
        "text": [f"list the lakes {n}" for n in range(count)],
        "meaning": ["answer(lake(all))"] * count,
    }


def loaded(data):
    db = graft.open()
    db.load("mine", data, replace=True)
    return db


def facts(data):
    """Spells the facts as JSON, which tells 1 from 1.0 and from "1"."""
    db = loaded(data)
    goals = ["text(D, T), meaning(D, M)", "field(D, K, V)"]
    return [db.query(goal, format="jsonl").text for goal in goals]


def shown(value):
    """Returns the JSON value that stands for one of pyarrow's."""
    if isinstance(value, list):
        return [shown(item) for item in value]
    if isinstance(value, dict):
        return {str(key): shown(item) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if isinstance(value, datetime.date | datetime.time | uuid.UUID):
        return str(value)
    if isinstance(value, datetime.timedelta):
        return shown(value.total_seconds())
    if isinstance(value, decimal.Decimal):
        return value if value.as_tuple().exponent < 0 else int(value)
    return decimal.Decimal(repr(value)) if isinstance(value, float) else value


def check_against_pyarrow(path):
    lines = loaded(path).export("mine", format="jsonl").text.splitlines()
    records = [json.loads(line, parse_float=decimal.Decimal) for line in lines]
    rows = shown(pyarrow.parquet.read_table(path).to_pylist(maps_as_pydicts="strict"))
    expected = [{key: value for key, value in row.items() if value is not None} for row in rows]
    assert records == expected
    for record, row in zip(records, expected, strict=True):
        assert {key: type(value) for key, value in record.items()} == {
            key: type(value) for key, value in row.items()
        }


MOMENTS = [
    datetime.datetime(2024, 1, 2, 3, 4, 5),
    datetime.datetime(1969, 12, 31, 23, 59, 59, 250000),
]
DAY = datetime.date(2024, 1, 2)
TIMES = [datetime.time(0, 0), datetime.time(23, 4, 5, 6000)]
AMOUNTS = [decimal.Decimal("12.50"), decimal.Decimal("-0.01")]
COLUMNS = {
    "date": ([DAY, datetime.date(1, 1, 1), datetime.date(9999, 12, 31)], pyarrow.date32()),
    "milliseconds": (MOMENTS, pyarrow.timestamp("ms")),
    "microseconds": (MOMENTS, pyarrow.timestamp("us")),
    "nanoseconds": ([1, -1, 1704164645123456789], pyarrow.timestamp("ns")),
    "utc": (MOMENTS, pyarrow.timestamp("us", "UTC")),
    "zone": (MOMENTS, pyarrow.timestamp("ms", "America/New_York")),
    "offsets": ([MOMENTS], pyarrow.list_(pyarrow.timestamp("us", "+05:30"))),
    "seconds": ([90, -1], pyarrow.duration("s")),
    "lapse": ([1500], pyarrow.duration("ms")),
    "time32": (TIMES, pyarrow.time32("ms")),
    "time64": (TIMES, pyarrow.time64("ns")),
    "decimal32": (AMOUNTS, pyarrow.decimal128(5, 2)),
    "decimal64": (AMOUNTS, pyarrow.decimal128(15, 4)),
    "decimal256": ([decimal.Decimal("-" + "9" * 50 + ".5")], pyarrow.decimal256(60, 1)),
    "whole": ([BIG, -7], pyarrow.decimal128(20, 0)),
    "uuid": ([uuid.UUID(int=2**127 + 5).bytes, b"sixteen letters!"], pyarrow.uuid()),
    "half": (list(numpy.float16([0.1, -2, 6e-8, "-inf"])), pyarrow.float16()),
    "single": ([0.5, math.inf, math.nan], pyarrow.float32()),
    "double": ([2.0, 1e300, -math.inf, 1e-7], pyarrow.float64()),
    "int8": ([-128], pyarrow.int8()),
    "int64": ([BIG, -(2**63)], pyarrow.int64()),
    "uint32": ([2**32 - 1], pyarrow.uint32()),
    "uint64": ([2**64 - 1], pyarrow.uint64()),
    "bool": ([True, False], pyarrow.bool_()),
    "nothing": ([], pyarrow.null()),
    "category": (["007", "7", "007"], pyarrow.dictionary(pyarrow.int8(), pyarrow.string())),
    "dates": ([[DAY, None], []], pyarrow.list_(pyarrow.date32())),
    "map": ([{2: DAY, 1: None}, {}], pyarrow.map_(pyarrow.int32(), pyarrow.date32())),
    "struct": ([{"z": AMOUNTS[0], "a": [DAY]}, {"z": None, "a": None}], None),
}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"store_decimal_as_integer": True, "use_compliant_nested_type": False},
        {"data_page_version": "2.0", "row_group_size": 2, "compression": "zstd"},
        {"use_deprecated_int96_timestamps": True},
    ],
)
def test_parquet_has_the_values_that_pyarrow_shows(options):
    columns = {
        name: pyarrow.array(values + [None] * (5 - len(values)), kind)
        for name, (values, kind) in COLUMNS.items()
    }
    if "use_deprecated_int96_timestamps" in options:
        options = {**options, "store_schema": False}  # as from Spark
        del columns["uuid"]
    pyarrow.parquet.write_table(pyarrow.table(pairs(5) | columns), "t.parquet", **options)
    check_against_pyarrow("t.parquet")


@pytest.mark.parametrize("seed", range(5))
def test_random_nesting_is_read_as_pyarrow_reads_it(seed):
    rng = random.Random(seed)

    def kind(depth):
        if depth == 0:
            return rng.choice([pyarrow.int64(), pyarrow.string()])
        inner = [kind(rng.randrange(depth)), kind(depth - 1)]
        struct = pyarrow.struct(zip("ba", inner, strict=True))
        return rng.choice([pyarrow.list_(inner[1]), pyarrow.map_("string", inner[1]), struct])

    def value(kind):
        if rng.random() < 0.2:
            return None
        if pyarrow.types.is_struct(kind):
            return {field.name: value(field.type) for field in kind}
        if pyarrow.types.is_map(kind):
            return {f"k{n}": value(kind.item_type) for n in range(rng.randrange(3))}
        if pyarrow.types.is_list(kind):
            return [value(kind.value_type) for _ in range(rng.randrange(4))]
        return rng.randrange(9) if kind == pyarrow.int64() else rng.choice(["x", "{", '"'])

    kinds = {f"c{n}": kind(4) for n in range(6)}
    columns = {name: pyarrow.array([value(k) for _ in range(300)], k) for name, k in kinds.items()}
    table = pyarrow.table(pairs(300) | columns)
    pages = {"data_page_version": "1.0", "data_page_size": 64, "write_batch_size": 7}
    for options in [{}, pages]:
        pyarrow.parquet.write_table(table, "t.parquet", **options)
        check_against_pyarrow("t.parquet")


def test_partitions_are_columns():
    columns = {"lang": ["de", "de", "en/GB 5%", None], "year": [2023, 2024, 2024, 2024]}
    table = pyarrow.table(pairs(4) | columns)
    pyarrow.parquet.write_to_dataset(table, "lr=0.1/table", partition_cols=list(columns))
    rows = pyarrow.dataset.dataset("lr=0.1/table", partitioning="hive").to_table()
    back = loaded("lr=0.1/table").export("mine").to_arrow()
    assert back.sort_by("text").to_pylist() == rows.sort_by("text").to_pylist()


def test_parts_are_read_in_the_order_of_their_numbers():
    table = pyarrow.table(pairs(12))
    limits = {"max_rows_per_file": 1, "max_rows_per_group": 1, "use_threads": False}
    pyarrow.dataset.write_dataset(table, "parts", format="parquet", **limits)
    assert list(loaded("parts").export("mine")) == table.to_pylist()


def awkward_frame():
    return pandas.DataFrame(
        pairs(3)
        | {
            "id": [7, 8, None],
            "rating": [1.5, None, 2.0],
            "big": pandas.array([BIG, None, 3], "Int64"),
            "boxed": pandas.Series([BIG, None, 3], dtype=object),
            "ratio": [math.inf, 0.5, 0.25],
            "small": numpy.float32([0.1, 1, "nan"]),
            "checked": [True, False, None],
            "day": [DAY, None, DAY],
            "at": [MOMENTS[0], MOMENTS[0], None],
            "local": pandas.to_datetime(["2024-01-02", "2024-07-02", None]).tz_localize("CET"),
            "amount": [*AMOUNTS, None],
            "code": pandas.Categorical(["007", "7", None]),
            "who": ["Zoe\u0308", None, "Bo"],
        }
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.iloc[[2, 0, 1]],
        lambda frame: frame.set_index("id"),
        lambda frame: frame.drop(columns="id").set_axis(pandas.RangeIndex(5, 10, 2, name="id")),
    ],
)
def test_a_frame_gives_the_facts_of_its_files(change):
    frame = change(awkward_frame())
    frame.to_parquet("t.parquet")
    frame.to_csv("t.csv")
    assert facts(frame) == facts("t.parquet") == facts("t.csv")


def test_other_libraries_give_the_facts_of_pandas():
    frame = awkward_frame().astype({"code": "string"})
    table = pyarrow.Table.from_pandas(frame)
    assert facts(frame) == facts(table) == facts(datasets.Dataset(table))


@pytest.mark.parametrize("convert", [lambda frame: frame, lambda frame: frame.to_dict("records")])
def test_missing_values_are_no_facts_and_integers_are_exact(convert):
    db = loaded(convert(awkward_frame()))
    assert [row["V"] for row in db.query("field(_, rating, V)")] == [1.5, 2.0]
    assert [row["V"] for row in db.query("field(_, big, V)")] == [3, BIG]
    back = db.export("mine").to_pandas()
    assert [str(each) for each in back["id"][:2]] == ["7", "8"]
    assert back["big"].tolist() == [BIG, pandas.NA, 3]
    assert back["at"][0] == "2024-01-02 03:04:05"


def test_exports_keep_the_types_of_numbers():
    frame = awkward_frame()[["text", "meaning", "rating", "big", "ratio", "checked"]]
    db = loaded(frame)
    db.export("mine", output="back.parquet")
    expected = pyarrow.Table.from_pandas(frame).to_pylist()
    assert db.export("mine").to_arrow().to_pylist() == expected
    assert pyarrow.parquet.read_table("back.parquet").to_pylist() == expected


def test_every_value_of_a_repeated_key_survives():
    Path("twice.csv").write_text("text,meaning,score,score\nlist the lakes,lake(all),1,2\n")
    frame = pandas.read_csv("twice.csv").set_axis(["text", "meaning", "score", "score"], axis=1)
    assert facts(frame) == facts("twice.csv")
    assert list(loaded(frame).export("mine").to_pandas()["score"][0]) == [1, 2]

    Path("notes.amr").write_text(
        "# ::note old\n# ::note new\n(r / rain-01)\n\n# ::note lone\n(s / snow-01)\n"
    )
    notes = loaded("notes.amr").export("mine").to_pandas()["note"]
    assert [list(each) for each in notes] == [["old", "new"], ["lone"]]


def test_integer_ids_concatenate_with_their_source():
    source = datasets.Dataset.from_dict({"id": [5, BIG]} | pairs(2))
    db = loaded(source)
    both = datasets.concatenate_datasets([source, db.export("mine").to_dataset()])
    assert list(both["id"]) == [5, BIG] * 2


def test_new_pairs_concatenate_with_a_source_that_has_integer_ids(samples):
    geo = samples.export("geo").to_dataset()
    source = geo.add_column("id", list(range(100, 100 + len(geo))))
    for options in [{}, {"with_original": True}]:
        new = loaded(source).augment("subs", corpora=["mine"], sample=5, **options).to_dataset()
        assert len(datasets.concatenate_datasets([source, new])) == len(source) + len(new)


def test_a_mixed_column_keeps_each_value():
    frame = pandas.DataFrame(pairs(5) | {"mixed": [1, "1", 2**70, {}, None]})
    assert [row.get("mixed") for row in loaded(frame).export("mine")] == [1, "1", 2**70, {}, None]


def test_a_lone_surrogate_in_a_corpus_is_refused():
    with pytest.raises(graft.UsageError, match="surrogate"):
        loaded([{"text": "a \ud800", "meaning": "f(a)"}])


def test_datasets_concatenate_with_ordinary_ones(samples):
    ordinary = datasets.Dataset.from_list(list(samples.export("geo")))
    for result in [samples.export("geo"), samples.augment("subs", corpora=["geo"], sample=5)]:
        both = datasets.concatenate_datasets([ordinary, result.to_dataset()])
        assert len(both) == len(ordinary) + len(result)
    answers = samples.query("member(S, [a, b]), L = [[S], []], N = 1").to_dataset()
    own = datasets.Dataset.from_dict({"S": ["c"], "L": [[["c"]]], "N": [2]})
    assert list(datasets.concatenate_datasets([own, answers])["S"]) == ["c", "a", "b"]
