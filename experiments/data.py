"""Gets every pair from graft: the given ones, the new ones and those held out."""

import random
import re
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import graft
from experiments.pieces import split_text
from experiments.trainer import Pair

SUBSET = 300
HELD_OUT = 300
# A text with a rarer word than this is not held out: it may be all that teaches the word.
COMMON = 10


@dataclass(frozen=True)
class Task:
    train: Path
    dev: Path | None  # without one, part of the training set is held out
    tests: tuple[Path, ...]


@dataclass(frozen=True)
class Method:
    """Which given pairs are used, and where new ones come from: a rule file, files or nowhere."""

    rules: str | None = None
    induce: bool = False  # replaces the given span trees by learned ones
    files: tuple[Path, ...] = ()
    subset: Literal["all", "random", "picked"] = "all"


class Data:
    """A task's corpora, in a store in a temporary folder."""

    def __init__(self, task: Task, folder: Path) -> None:
        self.db, self.output = graft.open(folder / "graft.db"), folder / "pairs"
        self.db.load("given", task.train)
        self.notation: str = next(iter(self.db.list()))["notation"]
        dev = task.dev or [pair._asdict() for pair in hold_out(self.pairs("given"))]
        self._load("dev", dev)
        self._load("train", self.db.export("given", exclude=[] if task.dev else ["dev"]))
        self.train, self.dev = self.pairs("train"), self.pairs("dev")
        self.tests = [self.read(path) for path in task.tests]

    def given_pairs(self, method: Method, seed: int) -> list[Pair]:
        if method.subset == "all":
            return self.train
        if method.subset == "random":
            return random.Random(seed).sample(self.train, min(SUBSET, len(self.train)))
        self._load("picked", self.db.pick(corpora="train", n=SUBSET, seed=seed))
        return self.pairs("picked")

    def new_pairs(self, method: Method, sample: int, seed: int) -> list[Pair]:
        """Returns pairs that have no text of the development set. No test set is consulted."""
        if method.files:
            self._load("new", *method.files)
            return self.pairs("new", exclude=["train", "dev"])
        if method.rules is None:
            return []
        if method.induce:
            self.db.induce("train", replace=True)
        self.db.augment(
            method.rules,
            corpora=["train"],
            exclude=["dev"],
            sample=sample,
            seed=seed,
            format="parallel",
            output=self.output,
        )
        return self._written()

    def read(self, path: Path) -> list[Pair]:
        self._load("file", path)
        return self.pairs("file")

    def pairs(self, corpus: str, exclude: Iterable[str] = ()) -> list[Pair]:
        # Parallel files spell a name without quotes, as the text does.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "the parallel layout has no room")
            self.db.export(corpus, exclude=[*exclude], format="parallel", output=self.output)
        return self._written()

    def score_dev(self, predictions: list[str]) -> float:
        return headline([pair.meaning for pair in self.dev], predictions, as_=self.notation)

    def _load(self, name: str, *sources: Path | graft.Result | list[dict[str, str]]) -> None:
        self.db.load(name, *sources, as_=self.notation, replace=True)

    def _written(self) -> list[Pair]:
        texts, meanings = (
            self.output.with_suffix(suffix).read_text("utf-8").split("\n")[:-1]
            for suffix in (".src", ".tgt")
        )
        return [Pair(*pair) for pair in zip(texts, meanings, strict=True)]


def template_split(files: Iterable[Path], folder: Path) -> Task:
    """Writes parts of a corpus that share no template into a folder."""
    folder.mkdir(exist_ok=True)
    train, dev, test = (folder / f"{part}.jsonl" for part in ("train", "dev", "test"))
    with tempfile.TemporaryDirectory() as scratch:
        db = graft.open(Path(scratch, "graft.db"))
        db.load("all", *files)
        db.split("all", by="template", dev=0.1, test=0.2)
        for path in (train, dev, test):
            db.export(f"all_{path.stem}", output=path)
    return Task(train, dev, (test,))


def headline(gold: Path | list[str], predictions: list[str], **options: str) -> float:
    """Returns exact match for trees, and Smatch for graphs."""
    figures = graft.score(gold, predictions, **options)
    return next(figures[name] for name in ("exact_match", "smatch", "micro_f1") if name in figures)


def hold_out(pairs: list[Pair]) -> list[Pair]:
    distinct = list(dict.fromkeys(pairs))
    counts = Counter(word for pair in distinct for word in set(split_text(pair.text)))
    spare = [p for p in distinct if all(counts[word] >= COMMON for word in split_text(p.text))]
    if not spare:
        raise ValueError("every training text has a rare word, so give a development set")
    return random.Random(0).sample(spare, min(HELD_OUT, len(spare), 1 + len(distinct) // 10))


def ellipsis_cases() -> list[Pair]:
    """Returns the model-written tests of the rule file ellipsis that have a site."""
    folder = Path(__file__).parent.parent / "builtins/testdata/ellipsis"
    case = re.compile(r"^(.*\[.*)\n(.*)\nsite ", re.MULTILINE)
    return [
        Pair(re.sub(r"[][]", "", text), meaning)
        for path in sorted(folder.glob("*.txt"))
        for text, meaning in case.findall(path.read_text("utf-8"))
    ]
