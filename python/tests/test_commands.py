import json
import pickle
import subprocess
import sys
from pathlib import Path

import datasets
import numpy
import pandas
import pyarrow
import pytest

import graft

RECORDS = [
    {"id": "a", "text": "où est hobart ?", "meaning": "answer(loc_1(cityid(hobart, _)))", "n": 1},
    {"id": "b", "text": "2020-01-01", "meaning": "answer(state(all))", "n": None},
]


def in_file(records):
    Path("records.jsonl").write_text("\n".join(map(json.dumps, records)))
    return Path("records.jsonl")


@pytest.mark.parametrize(
    "convert",
    [
        list,
        iter,
        in_file,
        lambda records: [str(in_file(records))],
        pandas.DataFrame,
        lambda records: pandas.DataFrame(records).convert_dtypes().set_index("id"),
        pyarrow.Table.from_pylist,
        lambda records: datasets.Dataset.from_list(records[::-1]).select([1, 0]),
        lambda records: datasets.Dataset.from_list(records).to_iterable_dataset(),
    ],
)
def test_records_come_back_as_they_were_loaded(convert):
    db = graft.open()
    assert "2 documents" in db.load("mine", convert(RECORDS)).text
    assert db.export("mine").to_arrow().to_pylist() == RECORDS


def test_columns_have_their_types(samples):
    goal = 'member(I, [1, 2]), F = I / 4.0, S = "7", L = [[I], []], member(M, [1, a]), T = f(I)'
    table = samples.query(goal).to_arrow()
    assert table.to_pylist()[0] == {
        "I": 1,
        "F": 0.25,
        "S": "7",
        "L": [[1], []],
        "M": "1",
        "T": "f(1)",
    }
    assert table.schema.types[:2] == [pyarrow.int64(), pyarrow.float64()]
    assert samples.query(goal).to_dataset()["I"] == [1, 1, 2, 2]
    assert samples.list().to_pandas().documents.dtype == "int64"


def test_columns_equal_what_the_command_line_prints(samples):
    goal = "between(1, 60000, N), R = N mod 20001, W = w(R)"
    printed = samples.query(goal, format="jsonl").text.splitlines()
    assert list(samples.query(goal)) == [json.loads(line) for line in printed]


def test_truth_is_the_answer(samples):
    assert samples.query("1 < 2")
    assert not samples.query("2 < 1")
    empty = samples.query("member(X, [1]), X > 1")
    assert not empty
    assert list(empty.to_pandas().columns) == ["X"]


@pytest.mark.parametrize(
    "value", ['"), doc(D, _, _), X = ("', "[1]", "5", "", " a\n", 2**62, 2.0, ["a", "b"]]
)
def test_parameters_are_values(samples, value):
    [row] = samples.query("X = $x", params={"x": value})
    assert row["X"] == value
    assert type(row["X"]) is type(value)


def test_parameters_may_be_terms_and_numpy_numbers(samples):
    params = {"t": graft.Term("f", numpy.int64(3))}
    assert list(samples.query("f(X) = $t", params=params)) == [{"X": 3}]


def test_a_misspelt_parameter_is_refused(samples):
    with pytest.raises(graft.Error, match="lable"):
        samples.query("X = $label", params={"label": 1, "lable": 2})


def test_rules_may_be_text(samples):
    rules = graft.Rules("small(X) :- between(1, $most, X).\n?- small(X).\n?- small(9).")
    assert len(samples.query("small(X)", rules=rules, params={"most": 3})) == 3
    result = samples.run(rules, params={"most": 2})
    assert [bool(table) for table in result.tables] == [True, False]
    with pytest.raises(graft.UsageError, match="2 tables"):
        result.to_pandas()


def test_a_mistake_has_its_place_and_remedy(samples):
    with pytest.raises(graft.Error) as caught:
        samples.query("p(X)", rules=graft.Rules("p(X) :-\n  rol(X, _, _)."))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.column) == ("<rules>", 2, 3)
    assert "role" in error.remedy
    assert error.remedy in str(error)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "augment with corpora"),
        ({"corpora": []}, "corpora needs"),
        ({"corpra": "geo"}, "did you mean corpora"),
        ({"corpora": "geo", "sample": 0}, "sample must be at least 1"),
    ],
)
def test_wrong_usage_is_told_in_keywords(samples, options, message):
    with pytest.raises(graft.UsageError, match=message):
        samples.augment("subs", **options)


def test_hints_are_warnings_at_the_callers_line(samples):
    with pytest.warns(graft.GraftWarning, match="Agent") as caught:
        samples.query('role(V, "agent", X)')
    assert caught[0].filename == __file__


def test_augmented_pairs_load_again(db):
    new = db.augment("subs", corpora=["geo"], sample=20, with_original=True)
    assert "20 new pairs" in new.notes
    for name, data in [("frame", new.to_pandas()), ("dataset", new.to_dataset())]:
        db.load(name, data)
        assert list(db.export(name))[-1]["gold_spans"] == list(new)[-1]["gold_spans"]


def test_every_command_is_a_method(db):
    db.split("geo", test=10, seed=1)
    db.drop("geo_train")
    assert [row["corpus"] for row in db.list()] == ["geo", "geo_test"]
    assert "ok" in db.check().text
    assert "capital" in db.show("geo", 1, format="tree").text
    assert "whynot" in dir(db)
    assert "seed" in db.split.__doc__
    assert not hasattr(db, "fly")


def test_output_goes_to_the_current_folder(db, monkeypatch):
    Path("sub").mkdir()
    monkeypatch.chdir("sub")
    db.list(output=Path("list.csv"))
    with pytest.warns(graft.GraftWarning, match="no room for the fields or spans"):
        db.export("geo", output="geo.tsv")
    assert list(pandas.read_csv("list.csv").corpus) == ["geo"]
    assert len(Path("geo.tsv").read_text().splitlines()) == len(db.export("geo"))


def test_score_is_a_metric():
    gold = ["answer(state(all))", "answer(city(all))", "answer(river(all))", "answer(lake(all))"]
    figures = graft.score(gold, pandas.Series(["answer( state(all) )", None, "", "a\nb("]))
    assert (figures["exact_match"], figures["ill_formed"]) == (0.25, 3)
    assert all(isinstance(figure, int | float) for figure in figures.values())
    for junk in ["", "the the", "{"]:
        assert graft.score(gold, [junk] * 4)["exact_match"] == 0
    assert 0 < graft.score(["dog.n.01 run.v.01 Agent -1"], ["dog.n.01"])["smatch"] < 1
    with pytest.raises(graft.Error):
        graft.score(gold, gold[1:])


def test_a_notebook_shows_pictures_and_text_stays_text():
    db = graft.open()
    db.load("mine", [{"text": "<script>x</script>", "meaning": "answer(cityid('<b>', _))"}])
    for result in [db.query("node(N, D, answer), text(D, T)"), db.show("mine", 1)]:
        page = result._repr_html_()
        assert "<svg" in page
        assert "&lt;script&gt;" in page
        assert "<script" not in page
        assert "<b>" not in page
    assert "<script" not in db.export("mine")._repr_html_()


def test_the_command_line_comes_with_the_package(db):
    listed = subprocess.check_output([sys.executable, "-m", "graft", "list"], text=True)
    assert "geo" in listed


def test_each_store_of_samples_is_its_own(samples):
    samples.drop("geo")
    assert len(graft.samples().list()) == len(samples.list()) + 1


def test_a_switch_that_is_off_excludes_nothing(samples):
    assert samples.query("X = 1", explain=False, profile=True).tables[1].heading == "profile"
