import json

import pytest
import torch

import graft
from experiments import tables
from experiments.__main__ import main
from experiments.data import Data, Method, Task, ellipsis_cases, hold_out, template_split
from experiments.lstm import CopyingLSTM, Dropout
from experiments.pieces import CERTAIN, Shorthand, join_meaning, split_meaning
from experiments.runs import run
from experiments.trainer import Budget, Pair, course, fit, predict


@pytest.fixture
def geo(tmp_path):
    """A folder laid out like GRAFT_DATA, with parts of the embedded GeoQuery sample."""
    folder = tmp_path / "geoquery/query-split"
    folder.mkdir(parents=True)
    records = [json.dumps(record) + "\n" for record in graft.samples().export("geo")]
    for name, part in [("train", records[8:]), ("dev", records[:4]), ("test", records[4:8])]:
        (folder / f"{name}.json").write_text("".join(part))
    return Task(folder / "train.json", folder / "dev.json", (folder / "test.json",))


@pytest.mark.parametrize(
    "meaning",
    [
        "answer ( size ( cityid ( st. louis, _ ) ) )",
        "give ( theme = * cake ( nmod . on = table ) , agent = Liam )",
        "i_and ( i_jump ( ) , i_run ( i_left ) )",
        "( lambda $0 e ( flight $0 ) )",
        '(Yield (& (Event.subject_? (?= "tea time")) (Find (^(Recipient) Empty) (PM 1L))))',
        "query(area(keyval(name,Gare du Nord),keyval(de:place,city)),qtype(count))",
        "[IN:GET_WEATHER rain in [SL:LOCATION Oslo ] ]",
        'city.n.01 Name "Washington, D.C. :(" NEGATION <1 time.n.08 EQU now go.v.01 Co-Theme -2',
        "I_JUMP I_JUMP",
    ],
)
def test_pieces_lose_nothing(meaning):
    assert join_meaning(split_meaning(meaning)) == meaning
    shorthand = Shorthand([meaning])
    assert shorthand.join(shorthand.split(meaning)).rstrip(") ") == meaning.rstrip(") ")


def test_shorthand_takes_for_granted_only_what_never_varies():
    common = [f"(both (name (string n{n})) (rest))" for n in range(CERTAIN)]
    shorthand = Shorthand([*common, "(both (rare (thing)) (other))"])
    assert shorthand.split(common[0]) == ["(both", "(name", "n0", "(rest"]
    assert shorthand.split("(both (rare (thing)) (other))") == [
        "(both",
        "(rare",
        "(thing",
        "(other",
    ]
    assert shorthand.join(["(both", "(name", "oz", "(other"]) == "(both (name (string oz)) (other))"


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(101, 103))
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.02)
    assert dropped.mean() == pytest.approx(1, abs=0.03)


def test_the_last_steps_have_the_original_pairs_alone():
    original, new = [Pair("a", "f")], [Pair(f"n{n}", "g") for n in range(100)]
    stream = list(course(original, new, Budget(steps=40, finish=0.25), seed=0))
    assert len(stream) == 40
    assert {pair.meaning for batch in stream[:30] for pair in batch} == {"f", "g"}
    assert {pair.meaning for batch in stream[30:] for pair in batch} == {"f"}


def test_lstm_learns_and_copies_an_unseen_name():
    pairs = [
        Pair(f"{word} of n{n}", f"{functor} ( name ( n{n} ) )")
        for n in range(30)
        for word, functor in [("size", "area"), ("head", "capital")]
    ]
    budget = Budget(steps=100, width=32)
    torch.manual_seed(0)
    parser = CopyingLSTM(pairs, budget)
    fit(parser, course(pairs, [], budget, seed=0), lambda _: 0.0, budget)
    unseen = [Pair("head of oz", "capital ( name ( oz ) )"), *pairs[:2]]
    assert predict(parser, unseen) == [pair.meaning for pair in unseen]


def test_the_best_checkpoint_is_kept():
    pairs, budget = [Pair("a", "f ( b )")], Budget(steps=6, checkpoints=3)
    parser, scores, weights = CopyingLSTM(pairs, budget), [0.1, 0.9, 0.5], []

    def dev(parser):
        weights.append(parser.write.weight.clone())
        return scores[len(weights) - 1]

    assert fit(parser, [pairs] * 6, dev, budget) == 0.9
    assert [parser.write.weight.equal(each) for each in weights] == [False, True, False]


def test_a_rare_word_is_not_held_out():
    pairs = [Pair("walk " * n, "W " * n) for n in range(1, 20)] + [Pair("jump", "J")] * 1000
    assert {pair.meaning[0] for pair in hold_out(pairs)} == {"W"}


def test_a_run_is_repeated_only_if_its_pairs_change(geo):
    budget, subs = Budget(steps=2, checkpoints=1, sample=20), Method("subs")
    first = run(geo, subs, budget, 0)
    assert first.new_pairs == 20
    assert run(geo, subs, budget, 0, first) is first
    assert run(geo, Method("scfg"), budget, 0, first) is not first


@pytest.mark.parametrize("subset", ["random", "picked"])
def test_a_subset_comes_from_the_training_part_of_a_split(geo, tmp_path, monkeypatch, subset):
    monkeypatch.setattr("experiments.data.SUBSET", 10)
    data = Data(template_split([geo.train], tmp_path / "split"), tmp_path)
    given = data.given_pairs(Method(subset=subset), seed=0)
    assert len(given) == 10 and {*given} < {*data.train}
    assert data.tests[0] and not {p.meaning for p in given} & {p.meaning for p in data.tests[0]}


def test_a_table_resumes(geo, tmp_path, capsys):
    command = ["table", "query", "--data", str(tmp_path), "--results", str(tmp_path / "results")]
    for only in ["query.none.0", "query.subs-induced.0"]:
        main([*command, "--steps", "2", "--sample", "20", "--only", only])
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines()[-2:]]
    assert [(row[1], row[5]) for row in rows] == [("none", "0"), ("subs-induced", "20")]


@pytest.mark.filterwarnings("ignore::graft.GraftWarning")
def test_graphs_get_a_paired_test(tmp_path):
    path = tmp_path / "cases.tsv"
    path.write_text("".join(f"{text}\t{sbn}\n" for text, sbn in ellipsis_cases()[:10]))
    task = Task(path, path, (path,))
    outcome = run(task, Method(), Budget(steps=2, checkpoints=1), 0)
    last = tables.paired(task, {"a": outcome, "b": outcome}).splitlines()[-1]
    assert last.startswith("| cases.tsv | 10 | b |") and "| 0.0000 | 1.0000 |" in last


def test_a_pretrained_model_learns(tmp_path, capsys):
    corpus, output = tmp_path / "corpus.tsv", tmp_path / "predicted.txt"
    corpus.write_text("big state\tbig ( state )\n")
    files = [corpus, "--dev", corpus, "--test", corpus, "--output", output]
    budget = "--model google-t5/t5-small --steps 12 --batch 2 --rate 0.002 --checkpoints 1"
    main(["train", *map(str, files), *budget.split()])
    assert output.read_text() == "big ( state )\n"
    assert capsys.readouterr().out == f"dev\t1.0000\n{corpus}\t1.0000\n"


def test_a_bad_budget_is_refused():
    with pytest.raises(SystemExit, match="error: checkpoints must be at least 1"):
        main(["train", "corpus.tsv", "--checkpoints", "0"])
