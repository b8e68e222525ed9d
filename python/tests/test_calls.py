"""The trees of tool calls are what Python's ast and json read, and new pairs are ready to fine-tune on."""

import ast
import json
import os
import random
from collections import defaultdict
from pathlib import Path

import pytest

import graft

OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
CONSTANTS = {"true": True, "false": False, "null": None}
STRINGS = [
    "",
    " ",
    "1",
    "2.50",
    "true",
    "None",
    "a  b",
    "Oslo, Norway",
    "it's",
    '"q"',
    "a\\/b",
    "\t\n",
]
STRINGS += ["é😀\u00a0", "$x", "[]", "f(a=1)", "</tool_call>", "```", "9" * 20]


@pytest.fixture
def data():
    if "GRAFT_DATA" not in os.environ:
        pytest.skip("GRAFT_DATA is not set")
    return Path(os.environ["GRAFT_DATA"]) / "calls"


def from_json(value):
    if isinstance(value, dict):
        return ("{}", [(key, [from_json(item)]) for key, item in value.items()])
    if isinstance(value, list | tuple):
        return ("[]" if isinstance(value, list) else "()", [from_json(item) for item in value])
    return repr(value)


def from_ast(node):
    if isinstance(node, ast.Call):
        keys = [(f"#{i}", value) for i, value in enumerate(node.args, 1)]
        keys += [(keyword.arg, keyword.value) for keyword in node.keywords]
        return (ast.unparse(node.func), [(key, [from_ast(value)]) for key, value in keys])
    if isinstance(node, ast.BinOp):
        return (OPERATORS[type(node.op)], [from_ast(node.left), from_ast(node.right)])
    return from_json(ast.literal_eval(node))


def from_python(calls):
    return [from_ast(ast.parse(call, mode="eval").body) for call in calls]


def rows(db, goal):
    return [tuple(row.values()) for row in db.query(goal)]


def from_store(db):
    """Return the calls of each record, in the form that from_json gives."""
    children = defaultdict(list)
    for parent, _, node in rows(db, "child(N, I, M) order by N, I"):
        children[parent].append(node)
    strings = {node for (node,) in rows(db, "quoted(N)")}
    atoms = {node for (node,) in rows(db, "subterm(N, _T), atomic(_T)")}
    labels = dict(rows(db, "node(N, _, Label), atom(Label)"))
    labels |= dict(rows(db, "node(N, _, Label), integer(Label)"))
    labels |= dict(rows(db, "node(N, _, Label), number(Label), not integer(Label)"))

    def build(node):
        label = labels[node]
        if node not in atoms:
            return (label, [build(child) for child in children[node]])
        if node in strings:
            return repr(label[1:-1] if len(label) > 1 and label[0] == label[-1] == '"' else label)
        if isinstance(label, str):
            return repr(CONSTANTS[label] if label in CONSTANTS else int(label))
        return repr(label)

    return [build(root)[1] for (root,) in rows(db, "node(N, _, _), not child(_, _, N) order by N")]


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_lines(path, records):
    Path(path).write_text("".join(json.dumps(record) + "\n" for record in records))


def test_seal_tools(data):
    records = read_lines(data / "seal-tools-dev.jsonl")
    db = graft.open()
    db.load("c", data / "seal-tools-dev.jsonl")
    assert from_store(db) == [
        [(call["api"], from_json(call["parameters"])[1]) for call in record["calling"]]
        for record in records
    ]
    db.export("c", output="out.jsonl")
    assert read_lines("out.jsonl") == [r | {"query": r["query"].strip()} for r in records]


def test_bfcl(data):
    questions = read_lines(data / "bfcl-exec-question.jsonl")
    answers = read_lines(data / "bfcl-exec-answer.jsonl")
    db = graft.open()
    db.load("c", data / "bfcl-exec-answer.jsonl")
    assert from_store(db) == [from_python(answer["ground_truth"]) for answer in answers]
    db.export("c", output="out.jsonl")
    assert read_lines("out.jsonl") == [q | a for q, a in zip(questions, answers, strict=True)]


def draw_value(rng, depth):
    kind = rng.randrange(7 if depth else 5)
    if kind == 5:
        return [draw_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    if kind == 6:
        return {rng.choice(STRINGS): draw_value(rng, depth - 1) for _ in range(rng.randrange(3))}
    return [
        rng.choice(STRINGS),
        rng.choice(STRINGS) + rng.choice(STRINGS),
        rng.randrange(-5, 10 ** rng.randrange(25)),
        rng.uniform(-1, 1) * 10.0 ** rng.randrange(-30, 30),
        rng.choice([True, False, None]),
    ][kind]


def draw_calls(rng):
    keys = ["name", "arguments", "type", "and", "città", "x1"]
    return [
        (
            rng.choice(["f", "math.gcd", "calls"]),
            {key: draw_value(rng, 2) for key in rng.sample(keys, rng.randrange(1, 4))},
        )
        for _ in range(rng.randrange(1, 4))
    ]


def in_python(calls):
    return (
        "["
        + ", ".join(f"{f}({', '.join(f'{k}={v!r}' for k, v in args.items())})" for f, args in calls)
        + "]"
    )


def in_tags(calls):
    return "\n".join(
        f"<tool_call>\n{json.dumps({'name': f, 'arguments': args})}\n</tool_call>"
        for f, args in calls
    )


def in_chat(calls, text):
    made = [
        {"id": f"c{i}", "type": "function", "function": {"name": f, "arguments": json.dumps(args)}}
        for i, (f, args) in enumerate(calls)
    ]
    return {
        "messages": [{"role": "user", "content": text}, {"role": "assistant", "tool_calls": made}]
    }


FORMS = {
    "python": lambda calls: {"text": "do it", "answer": in_python(calls)},
    "json": lambda calls: {
        "text": "do it",
        "answer": [{"name": f, "arguments": args} for f, args in calls],
    },
    "tags": lambda calls: {"text": "do it", "answer": in_tags(calls)},
    "chat": lambda calls: in_chat(calls, "do it"),
}


@pytest.mark.parametrize("form", FORMS)
def test_random_calls(form):
    rng = random.Random(1)
    drawn = [draw_calls(rng) for _ in range(300)]
    records = [FORMS[form](calls) for calls in drawn]
    write_lines("in.jsonl", records)
    db = graft.open()
    db.load("c", "in.jsonl")
    trees = [[(f, from_json(args)[1]) for f, args in calls] for calls in drawn]
    assert from_store(db) == trees
    db.export("c", output="out.jsonl")
    assert read_lines("out.jsonl") == records

    # The printer spells each tree anew, with only its names to go by.
    rules = 'augmented(Text, M) :- meaning(D, M), doc(D, _, Id), string_concat("new ", Id, Text).'
    db.augment(graft.Rules(rules), corpora="c", output="new.jsonl")
    again = graft.open("again.db")
    again.load("c", "new.jsonl")
    assert sorted(map(repr, from_store(again))) == sorted(map(repr, trees))

    shuffled = [
        in_python([(f, dict(reversed(args.items()))) for f, args in reversed(calls)])
        for calls in drawn
    ]
    assert graft.score("in.jsonl", shuffled)["equivalent"] == 1


def test_lists_of_calls_are_predictions():
    predictions = [
        [{"name": "f", "arguments": {"a": 1}}],
        [],
        [{"name": "g", "arguments": {"b": "2"}}],
    ]
    assert graft.score(["f(a=1)", "[]", "g(b=2)"], predictions)["exact_match"] == pytest.approx(
        2 / 3
    )
