"""The tables of docs/measurements.md: their tasks, rows and budgets, and how they are printed."""

import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import graft
from experiments.data import Method, Task, ellipsis_cases, headline, template_split
from experiments.runs import Outcome, digest
from experiments.trainer import Budget

GEOQUERY = Budget(steps=3000, layers=1, original_share=0.4, checkpoints=1)
T5 = Budget(
    model="google-t5/t5-small",
    steps=500,
    rate=0.001,
    decay=0.0,
    precision="bfloat16",
    checkpoints=1,
    original_share=0.3,
    dropout=0.0,
)
SCAN = Budget(steps=1500, rate=0.008, dropout=0.1, word_dropout=0.0)
ADD_JUMP = replace(SCAN, steps=6000)
COGS = Budget(steps=10_000, sample=100_000, width=96, rate=0.006, dropout=0.1, word_dropout=0.01)
TEMPLATES = Budget(rate=0.008, dropout=0.15, original_share=0.35, finish=0.15, checkpoints=1)
PICK = Budget(steps=700, rate=0.008, checkpoints=1)
PMB = Budget(steps=4500, sample=600, checkpoints=2, width=96, rate=0.008, dropout=0.2)

# The files of the corpora that graft splits by template.
UNSPLIT = {
    "nlmaps": "nlmaps/*",
    "smcalflow": "lispress/smcalflow-cs-*",
    "atis": "logic/atis_lambda_train.tsv",
}


class Cell(NamedTuple):
    task: str
    method: str
    seed: int

    def __str__(self) -> str:
        return f"{self.task}.{self.method}.{self.seed}"


@dataclass(frozen=True)
class Table:
    budget: Budget
    tasks: list[str]
    methods: list[str]
    seeds: int = 1
    details: Callable[[Task, dict[str, Outcome]], str] | None = None

    def cells(self) -> list[Cell]:
        seeds = range(self.seeds)
        return [Cell(t, m, seed) for seed in seeds for t in self.tasks for m in self.methods]

    def path(self, results: Path, cell: Cell) -> Path:
        """Tables with the same budget share their runs."""
        return results / f"{cell}.{digest(self.budget)}.json"


def task(name: str, data: Path, results: Path) -> Task:
    if name in UNSPLIT:
        files = sorted(data.glob(UNSPLIT[name]))
        if not files:
            raise FileNotFoundError(f"no file matches {data / UNSPLIT[name]}")
        return template_split(files, results / name)
    return published_tasks(data, results)[name]


def published_tasks(data: Path, results: Path) -> dict[str, Task]:
    query, question = data / "geoquery/query-split", data / "geoquery/question-split"
    scan, pmb = data / "scan", data / "pmb/5.1.0/en"
    geoquery = Task(query / "train.json", query / "dev.json", (query / "test.json",))
    cases = results / "ellipsis-cases.tsv"
    cases.write_text("".join(f"{text}\t{sbn}\n" for text, sbn in ellipsis_cases()), "utf-8")
    return {
        "query": geoquery,
        **{
            f"query-{n}": replace(geoquery, train=query / f"train-{n}.json") for n in (50, 100, 200)
        },
        "question": Task(question / "train.json", question / "dev.json", (question / "test.json",)),
        "right": Task(
            scan / "train_right.json", scan / "dev_right_spans.json", (scan / "test_right.json",)
        ),
        "around-right": Task(
            scan / "train_around_right.json", None, (scan / "test_around_right.json",)
        ),
        "add-jump": Task(
            scan / "original/tasks_train_addprim_jump.txt",
            None,
            (scan / "original/tasks_test_addprim_jump.txt",),
        ),
        "cogs": Task(data / "cogs/train.tsv", None, (data / "cogs/gen.tsv",)),
        "pmb": Task(pmb / "train-gold.sbn", pmb / "dev.sbn", (pmb / "test.sbn", cases)),
    }


def methods(data: Path) -> dict[str, Method]:
    released = data / "geoquery/subs-reference"
    return {
        "none": Method(),
        "scfg": Method("scfg"),
        "geca": Method("geca"),
        "released": Method(files=(released,)),
        "subs-gold": Method("subs"),
        "subs-induced": Method("subs", induce=True),
        "subs_scan": Method("subs_scan", induce=True),
        "recombine": Method("recombine", induce=True),
        "random": Method(subset="random"),
        "picked": Method(subset="picked"),
        "vpe_augment": Method("vpe_augment"),
    }


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def by_case(task: Task, outcomes: dict[str, Outcome]) -> str:
    """Gives exact match for each case of COGS, which is its third column."""
    rows: dict[str, list[str]] = {}
    for outcome in outcomes.values():
        for row in graft.open().score(task.tests[0], outcome.predictions[0], by="3"):
            rows.setdefault(row["3"], []).append(f"{row['exact_match']:.3f}")
    return markdown(["case", *outcomes], [[case, *figures] for case, figures in rows.items()])


def paired(task: Task, outcomes: dict[str, Outcome]) -> str:
    """Gives Smatch, its test against the first method, and the pairs with errors of ellipsis."""
    measures = ["smatch", "ci_low", "ci_high", "ill_formed_rate", "gain", "p"]
    classes, rows, db = ["not_copied", "wrong_antecedent"], [], graft.open()
    for number, test in enumerate(task.tests):
        predictions = [outcome.predictions[number] for outcome in outcomes.values()]
        scores = db.score(test, *predictions)
        for method, predicted, row in zip(outcomes, predictions, scores, strict=True):
            errors = Counter(
                {e["class"]: e["pairs"] for e in db.score(test, predicted, errors=True)}
            )
            figures = [f"{v:.4f}" if isinstance(v, float) else v for v in map(row.get, measures)]
            cells = [test.name, row["pairs"], method, *figures, *(errors[c] for c in classes)]
            rows.append(["" if cell is None else str(cell) for cell in cells])
    return markdown(["test", "pairs", "method", *measures, *classes], rows)


def report(table: Table, known: dict[str, Task], results: Path) -> Iterator[str]:
    """Yields Markdown tables of the runs that have finished."""
    done = {c: outcome for c in table.cells() if (outcome := Outcome.read(table.path(results, c)))}
    rows = []
    for task in table.tasks:
        for method in table.methods:
            if runs := [o for cell, o in done.items() if cell[:2] == (task, method)]:
                scores = [headline(known[task].tests[0], run.predictions[0]) for run in runs]
                rows.append([task, method, *summary(runs, scores)])
    yield markdown(
        ["task", "method", "test", "by seed", "dev", "new pairs", "test texts seen", "seconds"],
        rows,
    )
    for task in table.tasks:
        first = {cell.method: o for cell, o in done.items() if (cell.task, cell.seed) == (task, 0)}
        if table.details and first:
            yield table.details(known[task], first)


def summary(runs: list[Outcome], scores: list[float]) -> list[str]:
    return [
        f"{statistics.mean(scores):.3f}",
        " ".join(f"{score:.3f}" for score in scores),
        f"{statistics.mean(run.dev for run in runs):.3f}",
        f"{statistics.mean(run.new_pairs for run in runs):,.0f}",
        f"{statistics.mean(run.seen[0] for run in runs):,.0f}",
        f"{statistics.mean(run.seconds for run in runs):.0f}",
    ]


TREES = ["subs-gold", "subs-induced", "recombine"]
TABLES = {
    "query": Table(GEOQUERY, ["query"], ["none", "scfg", "geca", "released", *TREES], seeds=3),
    # The released pairs were made from the query split, so they hold this split's test set.
    "question": Table(GEOQUERY, ["question"], ["none", "scfg", "geca", *TREES], seeds=3),
    "few-shot": Table(
        GEOQUERY,
        ["query-50", "query-100", "query-200", "query"],
        ["none", "subs-gold", "recombine"],
    ),
    "t5": Table(T5, ["query"], ["none", "recombine"]),
    "scan": Table(SCAN, ["right", "around-right"], ["none", "subs_scan", "recombine"]),
    "add-jump": Table(ADD_JUMP, ["add-jump"], ["none", "recombine"]),
    "cogs": Table(COGS, ["cogs"], ["none", "recombine"], details=by_case),
    "templates": Table(TEMPLATES, ["nlmaps", "smcalflow"], ["none", "recombine"]),
    "pick": Table(PICK, ["atis", "nlmaps", "smcalflow"], ["random", "picked"], seeds=3),
    "ellipsis": Table(PMB, ["pmb"], ["none", "vpe_augment"], details=paired),
}
