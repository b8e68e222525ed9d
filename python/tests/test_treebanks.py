"""Treebanks are read as the package conllu reads them, and judged by UD's own tools."""

import gzip
import io
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import conllu
import pytest
from udtools import udeval

import graft


@pytest.fixture(scope="module")
def folder():
    if "GRAFT_DATA" not in os.environ:
        pytest.skip("set GRAFT_DATA to the folder of real corpora to run this test")
    return Path(os.environ["GRAFT_DATA"], "ud", "ewt")


@pytest.fixture(scope="module")
def train(folder):
    return read(folder / "train.conllu.gz")


def read(path):
    data = Path(path).read_bytes()
    return conllu.parse((gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode())


def write(path, sentences):
    Path(path).write_text("".join(s.serialize() for s in sentences), encoding="utf-8")


def words(sentence):
    return [row for row in sentence if isinstance(row["id"], int)]


def counts_of(sentences):
    counts = Counter()
    for i, sentence in enumerate(sentences):
        counts["text(A, _)"] += 1
        counts["root(A)"] += 1
        counts["follows(A, _)"] += i > 0 and "newdoc id" not in sentence.metadata
        counts["field(A, B, _)"] += len(sentence.metadata) - 2
        for row in sentence:
            counts["enhanced(A, B, C, D)"] += len(row["deps"] or ())
            if isinstance(row["id"], int):
                counts["token(A, B, _)"] += 1
                counts["concept(A, _, _, _, 0), leaf(A, I, I)"] += 1
                counts["role(A, B, C)"] += row["head"] != 0
                counts["constant(A, B, C)"] += len(row["feats"] or ())
                counts["misc(A, B, _)"] += len(row["misc"] or ())
            elif "-" in row["id"]:
                counts["multiword(A, B, _, _, _)"] += 1
            else:
                counts["empty_node(A, B, _, _)"] += 1
    return counts


@pytest.mark.parametrize("name", ["train.conllu.gz", "dev.conllu", "test.conllu"])
def test_counts_and_export_agree_with_conllu(folder, name):
    sentences = read(folder / name)
    db = graft.open()
    assert "(conllu), 0 ill-formed" in db.load("ewt", folder / name).text
    for goal, expected in counts_of(sentences).items():
        columns = ", ".join(column for column in "ABCD" if column in goal)
        assert list(db.query(f"N = count {{ {columns} : {goal} }}")) == [{"N": expected}], goal
    db.export("ewt", output="out.conllu")
    exported = read("out.conllu")
    assert len(exported) == len(sentences)
    assert [i for i, s in enumerate(sentences) if s != exported[i]] == []


def test_each_token_lies_where_the_text_has_it(folder):
    db = graft.open()
    db.load("ewt", folder / "train.conllu.gz")
    goal = """token(D, I, Word), token_at(D, I, Start, End), text(D, Text),
        not (multiword(D, From, To, _, _), From <= I, I <= To)"""
    rows = list(db.query(goal))
    assert rows
    assert [r for r in rows if r["Text"][r["Start"] : r["End"]] != r["Word"]] == []


def test_scores_are_those_of_the_shared_task(train):
    gold = [s.serialize() for s in train[:1000]]
    parsed = conllu.parse("".join(gold))
    chance = random.Random(1)
    for sentence in map(words, parsed):
        for word in sentence:
            column = chance.choice(["head", "deprel", "upos", "xpos", "lemma", *[None] * 10])
            if column == "head" and word["head"]:
                word["head"] = sentence[word["head"] - 1]["head"] or word["head"]
            elif column == "deprel":
                word["deprel"] = chance.choice(["obl", "nsubj:pass", "nmod:poss", "punct"])
            elif column in ("upos", "xpos", "lemma"):
                word[column] = "X"
    predicted = [s.serialize() for s in parsed]
    sides = [udeval.load_conllu(io.StringIO("".join(side)), "", {}) for side in (gold, predicted)]
    official = udeval.evaluate(*sides)
    figures = graft.score(gold, predicted)
    for name in ["LAS", "UAS", "UPOS", "XPOS", "Lemmas"]:
        assert figures[name.lower()] == pytest.approx(official[name].f1, abs=1e-6)
        assert official[name].f1 < 0.99


# Each edit is linguistically harmless, so any new fault is one of graft's.
EDITS = {
    "relation": """
        removed(role(H, "obl:unmarked", N)) :- role(H, "obl:unmarked", N).
        added(role(H, obl, N)) :- role(H, "obl:unmarked", N).""",
    "features": """
        removed(constant(N, "Degree", "Pos")) :- constant(N, "Degree", "Pos").
        added(constant(N, "Abbr", "Yes")) :-
            concept(N, _, _, "NOUN", _), not constant(N, "Abbr", _).""",
    "removed words": """
        gone(N) :- role(_, Label, N), member(Label, [punct, aux, cop, advmod]), not role(N, _, _),
            concept(N, D, _, _, _), not enhanced(D, N, _, _), not (role(H, _, N), role(H, orphan, _)).
        removed(role(H, Label, N)) :- gone(N), role(H, Label, N).
        removed(concept(N, D, Lemma, Pos, 0)) :- gone(N), concept(N, D, Lemma, Pos, 0).""",
    "new word": """
        added(concept(mark, D, "!", "PUNCT", 0)) :- root(N), concept(N, D, _, _, _).
        added(role(N, punct, mark)) :- root(N).""",
    "head": """
        moved(N, Old, New) :- role(Old, discourse, N), role(New, _, Old), root(New),
            not role(_, cc, Old).
        removed(role(Old, discourse, N)) :- moved(N, Old, _).
        added(role(New, discourse, N)) :- moved(N, _, New).""",
}


def faults_in(path):
    """Counts the faults that UD's validator finds in the format, the trees and the text."""
    command = [sys.executable, "-c", "from udtools.cli import main; main()", "--lang", "en"]
    report = subprocess.run(
        [*command, "--level", "2", "--max-err", "0", path],
        capture_output=True,
        text=True,
        check=False,
    )
    assert "*** PASSED" in report.stderr + report.stdout or "*** FAILED" in report.stderr
    return Counter(re.findall(r"\[L\d [A-Z]+ ([\w-]+)\]", report.stderr + report.stdout))


@pytest.mark.parametrize("name", EDITS)
def test_a_rewritten_treebank_has_no_new_fault(train, name):
    has_empty_node = [any("." in str(row["id"]) for row in s) for s in train]
    write("in.conllu", [s for i, s in enumerate(train) if i % 40 == 0 or has_empty_node[i]])
    db = graft.open()
    db.load("ewt", "in.conllu")
    db.rewrite(graft.Rules(EDITS[name]), corpora=["ewt"], output="out.conllu")
    assert read("out.conllu") != read("in.conllu")
    assert faults_in("out.conllu") - faults_in("in.conllu") == {}


def test_random_edits_are_read_back_as_they_were_meant(train):
    write("in.conllu", train[::25])
    sentences = read("in.conllu")
    chance = random.Random(2)
    moves = []
    for sentence in sentences:
        rows = words(sentence)
        word, head = chance.choice(rows), chance.choice(rows)
        above = head
        while above is not word and above["head"]:
            above = rows[above["head"] - 1]
        if above is word:
            continue
        name = sentence.metadata["sent_id"]
        moves.append(f'move("{name}", {word["id"] - 1}, {head["id"] - 1}).')
        word.update(head=head["id"], deprel="dep", xpos="FW", lemma="x y")
    rules = """
        moved(N, H) :- move(Id, I, J), doc(D, _, Id),
            concept(N, D, _, _, _), position(N, I), concept(H, D, _, _, _), position(H, J).
        removed(F) :- moved(N, _), (role(H, L, N), F = role(H, L, N) ; xpos(N, T), F = xpos(N, T)
            ; concept(N, D, Lemma, Pos, 0), F = concept(N, D, Lemma, Pos, 0)).
        added(F) :- moved(N, H), concept(N, D, _, Pos, 0),
            member(F, [role(H, dep, N), xpos(N, "FW"), concept(N, D, "x y", Pos, 0)])."""
    db = graft.open()
    db.load("ewt", "in.conllu")
    db.rewrite(graft.Rules("\n".join([*moves, rules])), corpora=["ewt"], output="out.conllu")
    for meant, found in zip(sentences, read("out.conllu"), strict=True):
        assert [{**row, "deps": None} for row in found] == [{**row, "deps": None} for row in meant]
    assert faults_in("out.conllu") - faults_in("in.conllu") == {}
