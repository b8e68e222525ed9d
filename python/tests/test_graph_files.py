"""Real files of UMR and MRP load and export as the libraries penman and json read them."""

import json
import os
import random
import re
from collections import Counter
from pathlib import Path

import penman
import pytest

import graft

# A released file has stray words and misplaced brackets.
pytestmark = pytest.mark.filterwarnings("ignore::graft.GraftWarning")


@pytest.fixture
def data():
    if "GRAFT_DATA" not in os.environ:
        pytest.skip("GRAFT_DATA is not set")
    return Path(os.environ["GRAFT_DATA"])


def count(db, goal):
    return len(db.query(goal))


def read_mrp(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def test_mrp(data):
    graphs = read_mrp(*sorted((data / "mrp").iterdir()))
    nodes = [node for graph in graphs for node in graph["nodes"]]
    edges = [
        (i, edge["source"], edge["label"], edge["target"], tuple(edge.get("attributes", ())))
        for i, graph in enumerate(graphs)
        for edge in graph.get("edges", ())
    ]
    db = graft.open()
    db.load("m", data / "mrp")
    assert count(db, "doc(D, _, _), not ill_formed(D, _)") == len(graphs)
    assert count(db, "root(N)") == sum(len(graph["tops"]) for graph in graphs)
    assert count(db, "role(N, L, M)") == len({edge[:4] for edge in edges})
    assert count(db, "edge_attribute(N, L, M, K, _)") == sum(len(edge[4]) for edge in set(edges))
    assert count(db, "constant(N, K, V)") == sum(len(node.get("values", ())) for node in nodes)
    names = Counter(row["Name"] for row in db.query("concept_name(N, Name)"))
    assert names == Counter(node.get("label", "") for node in nodes)

    covered = {}
    goal = """leaf(N, _From, _To), concept(N, _D, _, _, _), not field(_D, framework, amr),
        token(_D, I, Word), _From <= I, I <= _To order by N, I"""
    for row in db.query(goal):
        covered[row["N"]] = covered.get(row["N"], "") + row["Word"]
    assert Counter(covered.values()) == Counter(
        "".join("".join(graph["input"][a["from"] : a["to"]].split()) for a in node["anchors"])
        for graph in graphs
        for node in graph["nodes"]
        if "anchors" in node
    )

    db.export("m", output="out.mrp")
    assert read_mrp(Path("out.mrp")) == graphs


def read_umr(*paths):
    sentences = []
    for path in paths:
        for block in re.split(r"^#{80}$", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            head, graph, alignment, relations = re.split(
                r"# (?:sentence level graph|alignment|document level annotation):", block
            )
            sentences.append(
                {
                    "head": [line.split() for line in head.strip().splitlines()],
                    "graph": penman.parse(graph) if graph.strip() else None,
                    "alignment": re.findall(r"(\S+):( *)(.*\S)", alignment),
                    "relations": re.findall(r"[()]|[^\s()]+", relations),
                }
            )
    return sentences


def triples_of(sentence):
    return set(re.findall(r"\( (\S+) (:\S+) ([^\s()]+)", " ".join(sentence["relations"])))


def test_umr(data):
    files = sorted((data / "umr").iterdir())
    db = graft.open()
    for path in [*files, data / "umr"]:
        sentences = read_umr(path) if path.is_file() else read_umr(*files)
        graphs = [penman.interpret(s["graph"]) for s in sentences if s["graph"]]
        db.load("u", path, replace=True)
        assert count(db, "doc(D, _, _)") == len(sentences)
        assert count(db, "follows(D, _)") == len(sentences) - (1 if path.is_file() else len(files))
        assert count(db, "concept(N, _, _, _, _)") == sum(len(g.instances()) for g in graphs)
        assert count(db, "role(N, L, M)") == sum(len(set(g.edges())) for g in graphs)
        assert count(db, "constant(N, L, V)") == sum(len(set(g.attributes())) for g in graphs)
        words = [line[1:] for s in sentences for line in s["head"] if line[:1] == ["Words:"]]
        assert count(db, "token(D, I, _)") == sum(map(len, words))
        aligned = [
            {line[0] for line in s["alignment"] if not line[2].startswith(("0", "-"))}
            for s in sentences
        ]
        assert count(db, "leaf(N, _, _)") == sum(map(len, aligned))
        triples = sum(len(triples_of(s)) for s in sentences)
        assert count(db, "document_relation(D, _, A, L, B)") == triples

        db.export("u", output="out.umr")
        assert read_umr(Path("out.umr")) == sentences


EDITS = """
at(Key, I, N, D) :- key(D, Key), concept(N, D, _, _, _), position(N, I).
removed(concept(N, D, L, P, S)) :- drop(Key, I), at(Key, I, N, D), concept(N, D, L, P, S).
removed(role(M, L, N)) :- drop(Key, I), at(Key, I, N, _), role(M, L, N).
added(concept(new(N), D, zebra, none, 0)) :- grow(Key, I), at(Key, I, N, D).
added(role(N, "NEW", new(N))) :- grow(Key, I), at(Key, I, N, _).
"""


def rewrite(source, rules):
    Path("edits.dl").write_text(EDITS + "\n".join(rules), "utf-8")
    db = graft.open()
    db.load("c", source, replace=True)
    db.rewrite("edits.dl", corpora="c", output="out" + source.suffix)
    return Path("out" + source.suffix)


def test_random_edits_of_mrp(data):
    choose = random.Random(1)
    for path in sorted((data / "mrp").iterdir()):
        graphs = read_mrp(path)
        rules = [
            "key(D, k(Id, F)) :- doc(D, _, Id), field(D, framework, F).",
            "added(root(N)) :- grow(Key, I), at(Key, I, N, _).",
            "removed(role(N, L, M)) :- grow(Key, I), at(Key, I, N, _), role(N, L, M).",
            'added(role(N, "OTHER", M)) :- grow(Key, I), at(Key, I, N, _), role(N, _, M),',
            "    not (drop(Key, J), at(Key, J, M, _)).",
        ]
        for graph in graphs:
            nodes = graph["nodes"]
            if len(nodes) < 3:
                continue
            i, j = choose.sample(range(len(nodes)), 2)
            rules.append(
                'drop(k("{id}", {framework}), {0}). grow(k("{id}", {framework}), {1}).'.format(
                    i, j, **graph
                )
            )
            gone, parent, new = nodes[i]["id"], nodes[j]["id"], 1 + max(n["id"] for n in nodes)
            graph["nodes"] = [*nodes[:i], *nodes[i + 1 :], {"id": new, "label": "zebra"}]
            graph["tops"] = sorted({*graph["tops"], parent} - {gone})
            edges = [e for e in graph["edges"] if gone not in (e["source"], e["target"])]
            for edge in edges:
                if edge["source"] == parent:
                    edge["label"] = "OTHER"
                    edge.pop("normal", None)
            graph["edges"] = [*edges, {"source": parent, "target": new, "label": "NEW"}]
        for got, want in zip(read_mrp(rewrite(path, rules)), graphs, strict=True):
            got["tops"].sort()
            # Twin edges that get the same label are one fact.
            for graph in got, want:
                graph["edges"] = {
                    (e["source"], e["target"], e["label"]): e
                    for e in reversed(graph.get("edges", []))
                }
            assert got == want


def test_random_edits_of_umr(data):
    choose = random.Random(1)
    for path in sorted((data / "umr").iterdir()):
        before = read_umr(path)
        rules = ["key(D, N) :- field(D, sentence_number, N)."]
        for number, sentence in enumerate(before, 1):
            size = len(sentence["graph"].nodes()) if sentence["graph"] else 0
            if size > 1:
                rules.append(f"drop({number}, {choose.randrange(1, size)}). grow({number}, 0).")
        after = read_umr(rewrite(path, rules))

        def variables(sentences):
            return {node[0] for s in sentences if s["graph"] for node in s["graph"].nodes()}

        gone, new = variables(before) - variables(after), variables(after) - variables(before)
        assert len(gone) >= len(new) == len(rules) - 1
        for old, got in zip(before, after, strict=True):
            assert got["head"] == old["head"]
            kept = [line for line in old["alignment"] if line[0] not in gone]
            added = [(name, " ", "0-0") for name in variables([got]) & new if old["alignment"]]
            assert got["alignment"] == kept + added
            assert triples_of(got) == {t for t in triples_of(old) if gone.isdisjoint(t)}


def test_a_text_may_lie_across_segments():
    sentence = """# :: snt{0}
# sentence level graph:
(s{0}p / person :quant {0})
# document level annotation:
(s{0}s0 / sentence :coref ((s{1}p :same-entity s{0}p)))
"""
    Path("long.umr").write_text("".join(sentence.format(n, 1501 - n) for n in range(1, 1501)))
    db = graft.open()
    db.load("u", "long.umr")
    goal = (
        "document_relation(_, _, _A, _, _B), constant(_A, _, I), constant(_B, _, J), I + J = 1501"
    )
    assert count(db, goal) == 1500
