"""Makes seeded random edits by rule, and checks them with the readers penman, json and conllu.

Usage: edits.py GRAFT DATA [SEED]
"""

import gzip
import json
import logging
import random
import subprocess
import sys
from pathlib import Path

import conllu
import penman
from penman.models.amr import model

GRAFT, DATA = sys.argv[1], Path(sys.argv[2])
rng = random.Random(" ".join(sys.argv[3:]))
logging.disable(logging.WARNING)

# An edit is a fact such as move(Id, From, To, Label), in which concepts go by their positions.
RULES = """
at(Id, I, N) :- doc(D, _, Id), concept(N, D, _, _, _), position(N, I).
edge(Kind, A, L, B, X) :- edit(Id, Kind, I, J, X), at(Id, I, A), at(Id, J, B), arc(A, L, B).
one(Kind, N, X) :- edit(Id, Kind, I, _, X), at(Id, I, N).
removed(arc(A, L, B)) :- edge(Kind, A, L, B, _), member(Kind, [relabel, detach, move]).
added(arc(A, X, B)) :- edge(relabel, A, _, B, X).
added(arc(C, L, B)) :- edge(move, A, L, B, K), at(Id, _, A), at(Id, K, C).
removed(concept(N, D, L, P, S)) :- one(rename, N, _), concept(N, D, L, P, S).
added(concept(N, D, X, P, 0)) :- one(rename, N, X), concept(N, D, _, P, _).
added(concept(new(N), D, X, none, 0)) :- one(grow, N, X), concept(N, D, _, _, _).
added(role(N, mod, new(N))) :- one(grow, N, _).
added(constant(N, value, X)) :- one(mark, N, X).
removed(root(R)) :- one(reroot, N, _), at(Id, _, N), at(Id, _, R), root(R).
added(root(N)) :- one(reroot, N, _).
"""


def rewrite(name, text, edits):
    Path(name).write_text(text, encoding="utf-8")
    facts = "".join(f"edit({json.dumps(edit, ensure_ascii=False)[1:-1]}).\n" for edit in edits)
    Path("edits.dl").write_text(RULES + facts, encoding="utf-8")
    for command in (
        ["load", "c", name, "--replace"],
        ["rewrite", "edits.dl", "--in", "c", "-o", "new-" + name],
    ):
        subprocess.run([GRAFT, *command], check=True, stdout=subprocess.DEVNULL)
    return Path("new-" + name).read_text(encoding="utf-8")


def connected(triples, top):
    reached = {top}
    variables = {source for source, role, _ in triples if role == ":instance"}
    while (
        more := {
            v
            for s, _, t in triples
            if {s, t} & reached and _ != ":instance"
            for v in (s, t)
            if v in variables
        }
        - reached
    ):
        reached |= more
    return {t for t in triples if t[0] in reached}


def edit_graph(g):
    """Returns a random edit, and the top and triples that it means."""
    variables = [v for v, _ in penman.configure(g, model=model).nodes()]
    triples, top = set(g.triples), g.top
    pairs = [(s, t) for s, _, t in g.edges()]
    edges = [
        e
        for e in g.edges()
        if pairs.count((e.source, e.target)) == 1 and e.role not in (":mod", ":domain")
    ]
    kind = rng.choice(
        ["rename", "grow", "mark", "reroot"] + ["relabel", "detach", "move"] * bool(edges)
    )
    a = b = rng.choice(variables)
    extra = (
        rng.choice(["p53_(gene)", "Ann Lee", 'a "b"', "007", "Köln"]) if kind == "mark" else "novel"
    )
    if kind in ("relabel", "detach", "move"):
        a, role, b = rng.choice(edges)
        triples.remove((a, role, b))
    if kind == "rename":
        triples = {t for t in triples if t[:2] != (a, ":instance")} | {(a, ":instance", extra)}
    elif kind == "grow":
        triples |= {("NEW", ":instance", extra), (a, ":mod", "NEW")}
    elif kind == "mark":
        triples.add((a, ":value", json.dumps(extra, ensure_ascii=False)))
    elif kind == "reroot":
        top = a
    elif kind == "relabel":
        triples.add((a, ":novel", b))
    elif kind == "move":
        head = rng.choice([v for v in variables if v != b])
        triples.add((head, role, b))
        extra = variables.index(head)
    return (
        [g.metadata["id"], kind, variables.index(a), variables.index(b), extra],
        top,
        connected(triples, top),
    )


def marked_concepts(g):
    return {
        t[0]: mark.indices
        for t, mark in penman.surface.alignments(g).items()
        if t[1] == ":instance"
    }


def paths_agree(g):
    """Reports whether ISI's paths lead to the concepts that are marked with their tokens."""
    found, marked = set(), {(v, i) for v, indices in marked_concepts(g).items() for i in indices}
    tree = penman.configure(g, model=model).node
    for item in g.metadata.get("alignments", "").split():
        token, path = item.split("-")
        node = tree
        for step in path.split(".")[1:]:
            node = (
                node[1][int(step)][1]
                if isinstance(node, tuple) and step != "r" and int(step) < len(node[1])
                else None
            )
        if isinstance(node, tuple):
            found.add((node[0], int(token)))
    return found == marked


def check_graphs(name, text, read):
    before = read(text)
    plans = [edit_graph(g) for g in before]
    after = read(rewrite(name, text, [edit for edit, _, _ in plans]))
    for old, new, (edit, top, triples) in zip(before, after, plans, strict=True):
        names = dict.fromkeys(new.variables() - old.variables(), "NEW")
        got = {
            (names.get(s, s), role, t if role == ":instance" else names.get(t, t))
            for s, role, t in new.triples
        }
        assert (new.top, got) == (top, triples), (edit, got ^ triples)
        assert marked_concepts(new) == {
            v: i for v, i in marked_concepts(old).items() if v in new.variables()
        }, edit
        assert paths_agree(new) or not paths_agree(old), edit
        assert {**new.metadata, "alignments": ""} == {**old.metadata, "alignments": ""}, edit
    print(name, len(after))


def check_treebank(text):
    sentences, edits = conllu.parse(text), []
    for sentence in sentences:
        words = sentence.filter(id=lambda i: isinstance(i, int))
        word = rng.choice(words)
        root = next(w for w in words if w["head"] == 0)
        kind = "rename" if word is root else rng.choice(["rename", "relabel", "move"])
        head = (word["head"] or 1) - 1
        column, content = {
            "rename": ("lemma", "novel"),
            "relabel": ("deprel", "novel"),
            "move": ("head", root["id"]),
        }[kind]
        source = word["id"] - 1 if kind == "rename" else head
        edits.append(
            [
                sentence.metadata["sent_id"],
                kind,
                source,
                word["id"] - 1,
                root["id"] - 1 if kind == "move" else content,
            ]
        )
        word[column] = content
    for want, got in zip(sentences, conllu.parse(rewrite("tree.conllu", text, edits)), strict=True):
        # The enhanced graph may follow the basic tree.
        assert [{**w, "deps": None} for w in want] == [{**w, "deps": None} for w in got], (
            want.metadata["sent_id"]
        )
        assert list(want.metadata.items()) == list(got.metadata.items())
    print("tree.conllu", len(sentences))


def read_penman(text):
    return penman.loads(text, model=model)


def read_json(text):
    return [penman.decode(json.loads(line)["graph"], model=model) for line in text.splitlines()]


for file in ("bio-dev-aligned.amr", "prince-200.gold.amr"):
    source = (DATA / "amr" / file).read_text(encoding="utf-8")
    check_graphs(file, source, read_penman)
    cells = (
        json.dumps({"graph": penman.encode(g, model=model)}) + "\n" for g in read_penman(source)
    )
    check_graphs(file + ".jsonl", "".join(cells), read_json)
with gzip.open(DATA / "ud/ewt/train.conllu.gz", "rt", encoding="utf-8") as treebank:
    check_treebank("\n\n".join(treebank.read().split("\n\n")[:1000]) + "\n\n")
