"""The one training loop, for any parser."""

import copy
import itertools
import logging
import random
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch

log = logging.getLogger(__name__)

# Batches are cut from a sorted pool of up to this many. A larger pool pads less, and mixes less.
POOL = 24


class Pair(NamedTuple):
    text: str
    meaning: str


class Parser(torch.nn.Module, ABC):
    @abstractmethod
    def loss(self, batch: Sequence[Pair]) -> torch.Tensor: ...

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> list[str]: ...


@dataclass(frozen=True)
class Budget:
    """All that is the same for the rows of a table."""

    model: str = "lstm"  # or the name of an encoder-decoder on Hugging Face
    steps: int = 3000
    batch: int = 32
    rate: float = 0.012  # the peak of the learning rate
    decay: float = 0.1  # of the weights
    precision: str = "float32"  # or bfloat16, which is faster where the hardware has it
    checkpoints: int = 4  # spread over the second half of the steps
    sample: int = 30_000  # the most new pairs that a rule file gives
    original_share: float = 0.2  # the original pairs are repeated to make up about this much
    finish: float = 0.0  # this share of the steps, at the end, has the original pairs alone
    dropout: float = 0.25  # a pretrained model keeps its own rate, unless this is 0
    width: int = 64  # this and the rest are for the LSTM alone
    layers: int = 2
    word_dropout: float = 0.05

    def __post_init__(self) -> None:
        for name in ("steps", "batch", "checkpoints", "sample", "width", "layers"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
        for name in ("original_share", "finish", "dropout"):
            if not 0 <= getattr(self, name) <= 0.99:
                raise ValueError(f"{name} must be from 0 to 0.99")
        if self.precision not in ("float32", "bfloat16"):
            raise ValueError("precision must be float32 or bfloat16")


def mix(original: list[Pair], new: list[Pair], share: float) -> list[Pair]:
    repeats = round(share / (1 - share) * len(new) / len(original))
    return original * max(1, repeats) + new


def batches(pairs: list[Pair], size: int, rng: random.Random) -> Iterator[list[Pair]]:
    """Yields batches of similar lengths for ever, each pair once in an epoch."""
    stream = (pair for _ in itertools.count() for pair in rng.sample(pairs, len(pairs)))
    # A pool that held most of a small corpus would give the same batches in every epoch.
    count = min(POOL, 1 + len(pairs) // (4 * size))
    while True:
        pool = sorted(itertools.islice(stream, count * size), key=lambda p: len(p.text + p.meaning))
        for start in rng.sample(range(0, len(pool), size), count):
            yield pool[start : start + size]


def course(
    original: list[Pair], new: list[Pair], budget: Budget, seed: int
) -> Iterator[list[Pair]]:
    """Yields the batch of each step."""
    rng, last = random.Random(seed), round(budget.finish * budget.steps)
    mixed = mix(original, new, budget.original_share)
    yield from itertools.islice(batches(mixed, budget.batch, rng), budget.steps - last)
    yield from itertools.islice(batches(original, budget.batch, rng), last)


def predict(parser: Parser, pairs: Sequence[Pair]) -> list[str]:
    parser.eval()
    with torch.no_grad():
        return parser.parse([pair.text for pair in pairs])


def fit(
    parser: Parser, stream: Iterable[list[Pair]], dev: Callable[[Parser], float], budget: Budget
) -> float:
    """Leaves the parser at its best checkpoint by `dev`, the last of a tie, and returns its score."""
    steps, warmup = budget.steps, 1 + budget.steps // 20
    optimizer = torch.optim.AdamW(
        parser.parameters(), budget.rate, betas=(0.9, 0.98), weight_decay=budget.decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warmup, 1 - step / steps)
    )
    checkpoints = {steps - n * steps // (2 * budget.checkpoints) for n in range(budget.checkpoints)}
    best, weights, start = 0.0, parser.state_dict(), time.monotonic()
    device = next(parser.parameters()).device.type
    parser.train()
    for step, batch in enumerate(stream, start=1):
        optimizer.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=budget.precision == "bfloat16"):
            loss = parser.loss(batch)
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(parser.parameters(), 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        if step in checkpoints:
            score = dev(parser)
            parser.train()
            seconds = time.monotonic() - start
            log.info("step %d, %.0f s: loss %.3f, dev %.3f", step, seconds, loss.item(), score)
            if score >= best:
                best, weights = score, copy.deepcopy(parser.state_dict())
    parser.load_state_dict(weights)
    return best
