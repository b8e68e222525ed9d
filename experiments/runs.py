"""A run trains one parser. Its outcome is kept in a file, so that a table can resume."""

import hashlib
import json
import tempfile
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from experiments.data import Data, Method, Task
from experiments.lstm import CopyingLSTM
from experiments.trainer import Budget, Pair, Parser, course, fit, log, predict


@dataclass(frozen=True)
class Outcome:
    key: str  # a hash of all that went in
    new_pairs: int
    seconds: float
    dev: float
    predictions: list[list[str]]  # for each test set
    seen: list[int]  # how many texts of each test set were trained on

    @classmethod
    def read(cls, path: Path) -> "Outcome | None":
        return cls(**json.loads(path.read_text("utf-8"))) if path.exists() else None

    def write(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        partial.write_text(json.dumps(asdict(self)), "utf-8")
        partial.replace(path)


def digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()[:12]


def run(
    task: Task, method: Method, budget: Budget, seed: int, earlier: Outcome | None = None
) -> Outcome:
    """Trains and predicts, unless `earlier` came from the same pairs, budget and seed."""
    with tempfile.TemporaryDirectory() as folder:
        data = Data(task, Path(folder))
        given = data.given_pairs(method, seed)
        new = data.new_pairs(method, budget.sample, seed)
    key = digest(given, new, data.dev, data.tests, budget, seed)
    if earlier and earlier.key == key:
        return earlier
    log.info("training on %d given pairs and %d new ones", len(given), len(new))
    start = time.monotonic()
    torch.manual_seed(seed)
    pairs = given + new
    parser = new_parser(pairs, budget).to("cuda" if torch.cuda.is_available() else "cpu")
    stream = course(given, new, budget, seed)
    dev = fit(parser, stream, lambda p: data.score_dev(predict(p, data.dev)), budget)
    predictions = [predict(parser, test) for test in data.tests]
    texts = {pair.text for pair in pairs}
    seen = [sum(pair.text in texts for pair in test) for test in data.tests]
    return Outcome(key, len(new), time.monotonic() - start, dev, predictions, seen)


def new_parser(pairs: list[Pair], budget: Budget) -> Parser:
    if budget.model == "lstm":
        return CopyingLSTM(pairs, budget)
    from experiments.pretrained import Pretrained  # transformers takes seconds to import

    return Pretrained(pairs, budget)
