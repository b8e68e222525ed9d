"""Whatever a model writes, one prediction costs only its own score."""

from pathlib import Path

import numpy
import pandas
import pyarrow
import pytest

import graft

GOLD = {
    "answer(state(all))": "exact_match",
    "dog.n.01 run.v.01 Agent -1": "smatch",
    "(r / run-02 :ARG0 (d / dog))": "micro_r",
    "[IN:GET_WEATHER rain ]": "exact_match",
}
TEXTS = ["\0", "f(" * 1_500_000, "é" * 600_000, "\1" * 300_000, "(" * 50_000, '{"a": NaN', "\ufeff"]
OTHERS = [None, float("nan"), pandas.NA, 7, b"f(a)", ["f(a)"], {"a": object()}, object()]


def junk_like(meaning):
    return [meaning + "\0", meaning + "\ud800", meaning + " " * 3_000_000 + "x", *TEXTS]


@pytest.mark.filterwarnings("ignore:.*counts as blank")
@pytest.mark.parametrize(("meaning", "figure"), GOLD.items())
def test_junk_scores_zero(meaning, figure):
    for junk in junk_like(meaning) + OTHERS:
        for predictions in [[junk, meaning], [meaning, junk]]:
            figures = graft.score([meaning] * 2, predictions)
            assert figures[figure] == 0.5, ascii(junk)[:50]


@pytest.mark.parametrize("convert", [list, lambda rows: pandas.DataFrame(rows, dtype=object)])
def test_junk_in_records_scores_zero(convert):
    meaning = "answer(state(all))"
    for junk in junk_like(meaning)[:3] + [None, 7, b"\xff", object()]:
        predictions = convert([{"prediction": junk}, {"prediction": meaning}])
        assert graft.score([meaning] * 2, predictions)["exact_match"] == 0.5


@pytest.mark.parametrize("suffix", ["txt", "csv", "jsonl", "parquet"])
@pytest.mark.parametrize("junk", ["f(\0)", "f(a, " * 600_000], ids=["NUL", "3 MB"])
def test_junk_in_a_file_scores_zero(suffix, junk):
    meaning = "answer(state(all))"
    frame = pandas.DataFrame({"prediction": [meaning, junk, meaning, meaning]})
    Path("p.txt").write_text("\n".join(frame.prediction))
    frame.to_csv("p.csv", escapechar="\\")
    frame.to_json("p.jsonl", orient="records", lines=True)
    frame.to_parquet("p.parquet")
    with pytest.warns(graft.GraftWarning, match=rf"p\.{suffix}:[23]: .* counts as blank"):
        assert graft.score([meaning] * 4, f"p.{suffix}")["exact_match"] == 0.75


def test_amr_strings_may_have_metadata():
    bare = ["(n / nap-01 :ARG0 (c / cat))", "(r / rain-01)"]
    encoded = [
        "# ::id 1\n# ::snt A cat (mine) naps.\n(n / nap-01\n      :ARG0 (c / cat))",
        "# ::snt It rains.\n(r / rain-01)",
    ]
    garbled = [f"# ::id 9\n# ::snt junk\n{bare[0]}", encoded[1]]
    for gold, predictions in [(bare, encoded), (encoded, bare), (encoded, garbled)]:
        assert graft.score(gold, predictions)["micro_f1"] == 1


@pytest.mark.parametrize("convert", [tuple, iter, numpy.array, pandas.Series, pyarrow.array])
def test_any_sequence_of_strings_will_do(convert):
    assert graft.score(convert(["f(a)", "f(b)"]), convert(["f(a)", "f("]))["exact_match"] == 0.5


def test_token_ids_are_pointed_out():
    with pytest.warns(graft.GraftWarning, match="decode"):
        assert graft.score(["f(a)"], [[5, 7, 1]])["exact_match"] == 0


@pytest.mark.parametrize("junk", ["f(\0)", "f(\ud800)", 7])
def test_junk_in_the_gold_is_an_error(junk):
    with pytest.raises(graft.Error):
        graft.score(["f(a)", junk], ["f(a)", "f(a)"])
