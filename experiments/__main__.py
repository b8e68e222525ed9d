"""Trains parsers on graft's data, and has graft score them."""

import argparse
import dataclasses
import fnmatch
import logging
import os
import sys
from pathlib import Path

import torch

import graft
from experiments import tables
from experiments.data import Method, Task, headline
from experiments.runs import Outcome, run
from experiments.trainer import Budget, log

# The LSTM's learning rate would wipe out what a pretrained model knows.
FINE_TUNING_RATE = 5e-5


def make_table(options: argparse.Namespace) -> None:
    table = tables.TABLES[options.name]
    table = dataclasses.replace(
        table, budget=changed(table.budget, options), seeds=options.seeds or table.seeds
    )
    options.results.mkdir(parents=True, exist_ok=True)
    tasks = {name: tables.task(name, options.data, options.results) for name in table.tasks}
    methods = tables.methods(options.data)
    for cell in table.cells():
        if fnmatch.fnmatch(str(cell), options.only):
            log.info("%s", cell)
            path = table.path(options.results, cell)
            task, method = tasks[cell.task], methods[cell.method]
            run(task, method, table.budget, cell.seed, Outcome.read(path)).write(path)
    print(*tables.report(table, tasks, options.results), sep="\n", end="")


def train_one(options: argparse.Namespace) -> None:
    task = Task(options.corpus, options.dev, tuple(options.test))
    method = Method(options.augment, options.induce, tuple(options.new))
    outcome = run(task, method, changed(Budget(), options), options.seed)
    if options.output:
        lines = (f"{meaning}\n" for meanings in outcome.predictions for meaning in meanings)
        options.output.write_text("".join(lines), "utf-8")
    print(f"dev\t{outcome.dev:.4f}")
    for test, predictions in zip(task.tests, outcome.predictions, strict=True):
        print(f"{test}\t{headline(test, predictions):.4f}")


def changed(budget: Budget, options: argparse.Namespace) -> Budget:
    given = {name: value for name, value in vars(options).items() if name in vars(budget)}
    if given.get("model", budget.model) != budget.model:
        given.setdefault("rate", Budget.rate if given["model"] == "lstm" else FINE_TUNING_RATE)
    return dataclasses.replace(budget, **given)


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m experiments", description=__doc__)
    commands = parser.add_subparsers(required=True)

    table = commands.add_parser("table", help="make a table of docs/measurements.md, or resume it")
    table.set_defaults(command=make_table)
    table.add_argument("name", choices=tables.TABLES)
    data = os.environ.get("GRAFT_DATA")
    table.add_argument("--data", type=Path, default=data, required=not data, help="or GRAFT_DATA")
    table.add_argument("--results", type=Path, default="experiments/results", help="keeps the runs")
    table.add_argument("--only", default="*", help="train only the runs like 'query.none.*'")
    table.add_argument("--seeds", type=int, help="the number of runs for each row")

    train = commands.add_parser("train", help="train one parser on your own corpus")
    train.set_defaults(command=train_one)
    train.add_argument("corpus", type=Path)
    train.add_argument("--dev", type=Path, help="by default, part of the corpus is held out")
    train.add_argument("--test", type=Path, nargs="+", default=[])
    source = train.add_mutually_exclusive_group()
    source.add_argument("--augment", metavar="RULES", help="such as recombine")
    source.add_argument("--new", type=Path, nargs="+", default=[], help="files of new pairs")
    train.add_argument("--induce", action="store_true", help="learn span trees first")
    train.add_argument("--seed", type=int, default=0)
    train.add_argument("--output", type=Path, help="gets a line for each test text")

    for command in (table, train):
        budget = command.add_argument_group("budget")
        for name, value in vars(Budget()).items():
            flag = "--" + name.replace("_", "-")
            budget.add_argument(flag, type=type(value), default=argparse.SUPPRESS)
    return parser


def main(arguments: list[str] | None = None) -> None:
    options = command_line().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    torch.set_flush_denormal(True)  # a saturated softmax is otherwise slow on a CPU
    try:
        options.command(options)
    except (graft.Error, OSError, ValueError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
