"""Times ten questions of the kind in Grew-match's tutorial, beside loops over trees in memory.

Usage: python bench/treebank.py FOLDER, where FOLDER has a treebank's files. It is taken ten times.
It needs Linux and the package conllu. Both sides are timed by their CPU, so that neither graft's
second core nor a busy machine changes the ratio.
"""

import ctypes
import gzip
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import conllu

import graft
from graft import _process

COPIES = 10

# A sentence is the list of its words, without multiword tokens and empty nodes.
Sentences = list[list[Any]]


def form(sentences: Sentences) -> Iterable[object]:
    return (w["upos"] for s in sentences for w in s if w["form"] == "can")


def lemma(sentences: Sentences) -> Iterable[object]:
    return (w["upos"] for s in sentences for w in s if w["lemma"] == "have")


def relation(sentences: Sentences) -> Iterable[object]:
    return (s[w["head"] - 1]["upos"] for s in sentences for w in s if w["deprel"] == "advcl")


def features(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            feats = w["feats"]
            if feats and feats.get("VerbForm") == "Part" and feats.get("Tense") == "Past":
                yield w["upos"]


def relation_and_tags(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            if w["deprel"] == "nsubj" and w["upos"] == "PRON":
                yield s[w["head"] - 1]["upos"]


def bigram(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            if w["lemma"] == "in" and w["id"] < len(s):
                yield s[w["id"]]["upos"]


def trigram(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            if w["upos"] == "ADJ" and 1 < w["id"] < len(s) and s[w["id"] - 2]["upos"] == "DET":
                yield s[w["id"]]["upos"]


def without_subject(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        heads = {w["head"] for w in s if w["deprel"] == "nsubj"}
        yield from (w["xpos"] for w in s if w["upos"] == "VERB" and w["id"] not in heads)


def inverted_subject(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            if w["deprel"] == "nsubj" and w["head"] < w["id"]:
                yield s[w["head"] - 1]["lemma"]


def two_objects(sentences: Sentences) -> Iterable[object]:
    for s in sentences:
        for w in s:
            if w["deprel"] == "iobj":
                siblings = (o for o in s if o["head"] == w["head"] and o["deprel"] == "obj")
                yield from (s[o["head"] - 1]["lemma"] for o in siblings)


# Each question counts its matches by some Key, as Grew-match's clustering does.
QUESTIONS = {
    form: "form(N, can), concept(N, _, _, Key, _)",
    lemma: "concept(N, _, have, Key, _)",
    relation: "role(H, advcl, N), concept(H, _, _, Key, _)",
    features: 'constant(N, "VerbForm", "Part"), constant(N, "Tense", "Past"), '
    "concept(N, _, _, Key, _)",
    relation_and_tags: 'role(H, nsubj, N), concept(N, _, _, "PRON", _), concept(H, _, _, Key, _)',
    bigram: 'concept(N, _, "in", _, _), next_word(N, M), concept(M, _, _, Key, _)',
    trigram: 'concept(A, _, _, "DET", _), next_word(A, N), concept(N, _, _, "ADJ", _), '
    "next_word(N, B), concept(B, _, _, Key, _)",
    without_subject: 'concept(N, _, _, "VERB", _), not role(N, nsubj, _), xpos(N, Key)',
    inverted_subject: "role(H, nsubj, N), H < N, concept(H, _, Key, _, _)",
    two_objects: "role(H, iobj, N), role(H, obj, O), concept(H, _, Key, _, _)",
}


def fastest(
    work: Callable[[], dict[Any, Any]], clock: Callable[[], float], runs: int
) -> tuple[float, dict[Any, Any]]:
    times = []
    for _ in range(runs):
        start = clock()
        counts = work()
        times.append(1000 * (clock() - start))
    return min(times), counts


def cpu_clock() -> Callable[[], float]:
    """Returns a clock for the CPU time of this process and of graft's, which must be running."""
    assert _process._process is not None
    child = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(_process._process.child.pid, ctypes.byref(child))
    return lambda: time.process_time() + time.clock_gettime(child.value)


def tally(loop: Callable[[Sentences], Iterable[object]], sentences: Sentences) -> dict[Any, Any]:
    return Counter(loop(sentences))


def ask(db: graft.Database, goal: str) -> dict[Any, Any]:
    return {row["Key"]: row["Count"] for row in db.query(f"{goal} select Key, count(N) as Count")}


def main() -> None:
    paths = sorted(Path(sys.argv[1]).glob("*.conllu*"))
    data = [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in paths]
    trees = conllu.parse(b"".join(data).decode())
    sentences = [[w for w in tree if isinstance(w["id"], int)] for tree in trees] * COPIES
    with tempfile.TemporaryDirectory() as folder:
        db = graft.open(Path(folder, "graft.db"))
        db.load("treebank", paths * COPIES)
        print(f"{'question':18} {'matches':>8} {'loop ms':>8} {'graft ms':>8} {'ratio':>6}")
        for loop, goal in QUESTIONS.items():
            slow, expected = fastest(partial(tally, loop, sentences), time.process_time, 3)
            fast, found = fastest(partial(ask, db, goal), cpu_clock(), 10)
            if found != expected:
                sys.exit(f"{loop.__name__}: the answers differ")
            matches = sum(found.values())
            print(f"{loop.__name__:18} {matches:8} {slow:8.0f} {fast:8.1f} {slow / fast:6.1f}")


if __name__ == "__main__":
    main()
