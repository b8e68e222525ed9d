"""An LSTM encoder-decoder with attention (Luong et al. 2015) and copying (Gu et al. 2016).

One softmax ranges over the pieces that the parser can write and the words of the text. A piece
gets the probability of all its entries. The decoder attends after each layer, so the upper layer
remembers what was attended to, and yet each layer takes a whole meaning in one call.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from experiments.pieces import Pieces, split_text
from experiments.trainer import Budget, Pair, Parser

# No piece has these spellings. END also starts a meaning.
RESERVED = ["<end>", "<pad>", "<unknown>"]
END, PAD, UNKNOWN = range(3)
IMPOSSIBLE = -1e9
PARSE_BATCH = 256

State = tuple[Tensor, Tensor]


class Dropout(nn.Module):
    """Draws eight decisions from each random number. nn.Dropout took a fifth of a step on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = round(256 * rate)

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return inputs
        numbers = inputs.new_empty(inputs.numel() // 8 + 1, dtype=torch.int64)
        draws = numbers.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()]
        kept = (draws >= self.dropped).view(torch.uint8).view(inputs.shape)
        return inputs * (kept.to(inputs.dtype) * (256 / (256 - self.dropped)))


class DecoderLayer(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, width, batch_first=True)
        self.query = nn.Linear(width, width)
        self.combine = nn.Linear(2 * width, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout(dropout)

    def forward(
        self, inputs: Tensor, state: State | None, memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, State]:
        hidden, after = self.lstm(inputs, state)
        scores = self.query(hidden) @ memory.mT + mask
        context = scores.softmax(-1) @ memory
        update = self.combine(torch.cat([hidden, context], -1))
        return self.dropout(self.norm(inputs + update)), after


class CopyingLSTM(Parser):
    def __init__(self, pairs: Sequence[Pair], budget: Budget) -> None:
        super().__init__()
        pieces = Pieces(pairs)
        self.shorthand = pieces.shorthand
        self.ids = {p: n for n, p in enumerate([*RESERVED, *pieces.written, *pieces.words])}
        self.encoded = {
            pair: ([*map(self.ids.__getitem__, text), END], [*map(self.ids.__getitem__, meaning)])
            for pair, (text, meaning) in pieces.pairs.items()
        }
        self.longest = max(len(meaning) for _, meaning in self.encoded.values())
        self.word_dropout = budget.word_dropout

        width = budget.width
        self.embedding = nn.Embedding(len(self.ids), width)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.dropout = Dropout(budget.dropout)
        self.encoder = nn.LSTM(width, width, batch_first=True, bidirectional=True)
        self.merge = nn.Linear(2 * width, width)
        self.norm = nn.LayerNorm(width)
        self.layers = nn.ModuleList(
            DecoderLayer(width, budget.dropout) for _ in range(budget.layers)
        )
        self.write = nn.Linear(width, len(RESERVED) + len(pieces.written))
        self.copy = nn.Linear(width, width)

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        texts, meanings = zip(*map(self.encoded.__getitem__, batch), strict=True)
        source = self._tensor(texts)
        target = self._tensor([[END, *meaning, END] for meaning in meanings])
        before, wanted = target[:, :-1], target[:, 1:]
        scores, _ = self._decode(before, [None] * len(self.layers), *self._encode(source))
        right = self._entries(source)[:, None, :] == wanted[:, :, None]
        likelihood = (scores.softmax(-1) * right).sum(-1).add(1e-12).log()
        return -(likelihood * (wanted != PAD)).sum() / len(batch)

    def parse(self, texts: Sequence[str]) -> list[str]:
        # Unseen words get numbers of their own, so that they can be copied.
        ids: dict[str, int] = defaultdict(itertools.count(len(self.ids)).__next__, self.ids)
        sources = [[*(ids[word] for word in split_text(text)), END] for text in texts]
        pieces = list(ids)
        # Texts of one length need no padding, so a parse does not depend on its batch.
        by_length = defaultdict(list)
        for number, source in enumerate(sources):
            by_length[len(source)].append(number)
        meanings = [""] * len(texts)
        for numbers in by_length.values():
            for start in range(0, len(numbers), PARSE_BATCH):
                batch = numbers[start : start + PARSE_BATCH]
                rows = self._greedy(self._tensor([sources[n] for n in batch]), len(pieces))
                for number, row in zip(batch, rows, strict=True):
                    chosen = itertools.takewhile(lambda piece: piece != END, row)
                    meanings[number] = self.shorthand.join(pieces[piece] for piece in chosen)
        return meanings

    def _greedy(self, source: Tensor, vocabulary: int) -> list[list[int]]:
        memory, mask = self._encode(source)
        entries = self._entries(source)
        states: Sequence[State | None] = [None] * len(self.layers)
        chosen = torch.full_like(source[:, :1], END)
        # The limit grows with the text, which may be longer than any in training.
        for _ in range(self.longest + 3 * source.size(1)):
            scores, states = self._decode(chosen[:, -1:], states, memory, mask)
            totals = scores.new_zeros(len(source), vocabulary)
            totals.scatter_add_(1, entries, scores[:, 0].softmax(-1))
            chosen = torch.cat([chosen, totals.argmax(-1, keepdim=True)], 1)
            if (chosen[:, 1:] == END).any(1).all():
                break
        return chosen[:, 1:].tolist()

    def _encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """Returns a vector for each word, and what to add to the scores of attention to it."""
        embedded = self._embed(source)
        hidden, _ = self.encoder(embedded)
        memory = self.dropout(self.norm(embedded + self.merge(hidden)))
        return memory, (source == PAD)[:, None, :] * IMPOSSIBLE

    def _decode(
        self, before: Tensor, states: Sequence[State | None], memory: Tensor, mask: Tensor
    ) -> tuple[Tensor, list[State]]:
        """Returns the score of each entry after each piece of `before`, and the layers' states."""
        hidden, after = self._embed(before), []
        for layer, state in zip(self.layers, states, strict=True):
            hidden, new_state = layer(hidden, state, memory, mask)
            after.append(new_state)
        copying = self.copy(hidden) @ memory.mT / memory.size(-1) ** 0.5 + mask
        return torch.cat([self.write(hidden), copying], -1), after

    def _entries(self, source: Tensor) -> Tensor:
        """Returns the piece that each entry of the softmax stands for."""
        written = torch.arange(self.write.out_features, device=source.device)
        return torch.cat([written.expand(len(source), -1), source], 1)

    def _embed(self, pieces: Tensor) -> Tensor:
        unknown = pieces >= len(self.ids)
        if self.training:
            unknown |= torch.rand(pieces.shape, device=pieces.device) < self.word_dropout
        embedded: Tensor = self.dropout(self.embedding(pieces.masked_fill(unknown, UNKNOWN)))
        return embedded

    def _tensor(self, rows: Sequence[list[int]]) -> Tensor:
        width = max(map(len, rows))
        padded = [row + [PAD] * (width - len(row)) for row in rows]
        return torch.tensor(padded, device=self.write.weight.device)
