"""Real files of UMR and MRP load and export as the libraries penman and json read them."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import penman
import pytest

import graft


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
                    "alignment": [line.split() for line in alignment.strip().splitlines()],
                    "relations": re.findall(r"[()]|[^\s()]+", relations),
                }
            )
    return sentences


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
            {line[0] for line in s["alignment"] if not line[1].startswith(("0", "-"))}
            for s in sentences
        ]
        assert count(db, "leaf(N, _, _)") == sum(map(len, aligned))
        triples = [
            set(re.findall(r"\( \S+ :\S+ \S+ \)", " ".join(s["relations"]))) for s in sentences
        ]
        assert count(db, "document_relation(D, _, A, L, B)") == sum(map(len, triples))

        db.export("u", output="out.umr")
        assert read_umr(Path("out.umr")) == sentences
