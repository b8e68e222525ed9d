"""Picking from Python, and its demonstrations against those that BM25 retrieves."""

import math
import os
import re
from collections import Counter, defaultdict
from pathlib import Path

import pandas
import pytest

import graft


def test_each_target_gets_a_list(db):
    texts = ["what is the longest river ?", "", "what is the longest river ?"]
    for targets in texts, pandas.Series(texts), pandas.DataFrame({"question": texts}):
        groups = db.demonstrations("geo", targets, 3)
        assert [[shot["rank"] for shot in group] for group in groups] == [[1, 2, 3]] * 3
        assert "longest" in groups[0][0]["program"]
        assert all(shot["question"] != texts[0] for shot in groups[0])


def test_a_subset_is_the_start_of_a_larger_one(db):
    assert list(db.pick(corpora="geo", n=5)) == list(db.pick(corpora="geo", n=9))[:5]


def bm25(texts):
    """Returns a function from a text to the numbers of the eight nearest."""
    bags = [Counter(re.findall(r"\w+", text.lower())) for text in texts]
    mean = sum(bag.total() for bag in bags) / len(bags)
    postings = defaultdict(list)
    for number, bag in enumerate(bags):
        norm = 1.5 * (0.25 + 0.75 * bag.total() / mean)
        for word, count in bag.items():
            postings[word].append((number, count * 2.5 / (count + norm)))

    def nearest(text):
        scores = Counter()
        for word in re.findall(r"\w+", text.lower()):
            holders = postings[word]
            idf = math.log(1 + (len(bags) - len(holders) + 0.5) / (len(holders) + 0.5))
            for number, weight in holders:
                scores[number] += idf * weight
        return [number for number, _ in scores.most_common(8)]

    return nearest


@pytest.mark.skipif("GRAFT_DATA" not in os.environ, reason="GRAFT_DATA is not set")
@pytest.mark.parametrize(
    "path",
    [
        "geoquery/raw/geoFunql-en.corpus",
        "logic/atis_lambda_train.tsv",
        "sql/spider-dev.jsonl",
        "nlmaps/train.en",
        "calls/seal-tools-dev.jsonl",
        "amr/prince.amr",
    ],
)
def test_demonstrations_cover_more_than_bm25(path):
    db = graft.open()
    db.load("all", Path(os.environ["GRAFT_DATA"], path))
    db.split("all", by="template", test=0.3)
    structures = defaultdict(set)
    goal = "local_structure(_D, _, S), text(_D, Text)"
    for row in db.query(goal, rules=["compositional"], corpora=["all"]):
        structures[row["Text"]].add(row["S"])
    pool, targets = (
        [row["Text"] for row in db.query("text(Doc, Text)", corpora=[part])]
        for part in ("all_train", "all_test")
    )

    def coverage(groups):
        shares = []
        for target, group in zip(targets, groups, strict=True):
            wanted = structures[target]
            covered = wanted & set().union(*(structures[text] for text in group))
            shares.append(len(covered) / len(wanted))
        return sum(shares) / len(shares)

    nearest = bm25(pool)
    retrieved = coverage([pool[number] for number in nearest(text)] for text in targets)
    key = next(key for key, value in next(iter(db.export("all_train"))).items() if value in pool)
    picked = coverage(
        [shot[key] for shot in shots] for shots in db.demonstrations("all_train", targets, 8)
    )
    print(f"{path}: pick {picked:.3f}, BM25 {retrieved:.3f}")
    assert picked > retrieved
