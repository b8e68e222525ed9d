"""An encoder-decoder of Hugging Face, such as google-t5/t5-small or facebook/bart-large.

Most of a step would go on spelling symbols and on tokens that the corpus never uses. So each
symbol is one token, whose embedding is made from those of its spelling, and the model holds only
the tokens that it has met. Embeddings are not trained, so a token can join at any time.
"""

import itertools
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from experiments.pieces import Pieces, split_text
from experiments.trainer import Budget, Pair, Parser

PARSE_BATCH = 32
IGNORED = -100  # the label that transformers leaves out of the loss
SPECIAL = 4  # the first tokens pad, start and end a sequence, and must keep their numbers
NOISE = 0.5  # parts symbols that are spelled almost alike, such as loc_1 and loc_2

Token = int | str  # a number of the tokenizer's, or a symbol


class Pretrained(Parser):
    def __init__(self, pairs: Sequence[Pair], budget: Budget) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(budget.model)
        self.model = AutoModelForSeq2SeqLM.from_pretrained(budget.model, dtype="float32")
        self.dropout = budget.dropout > 0
        self.embeddings: Tensor = self.model.get_input_embeddings().weight.detach().clone()
        self.ids: dict[Token, int] = {}
        self.pieces = Pieces(pairs)
        self.spellings: dict[str, list[Token]] = {
            **{word: [*self._spell(word)] for word in self.pieces.words},
            **{symbol: [symbol] for symbol in self.pieces.written},
        }
        self._admit(itertools.chain(range(SPECIAL), *self.spellings.values()))
        texts = [text for text, _ in self.pieces.pairs]
        self._admit(itertools.chain(*self.tokenizer(texts).input_ids))
        self.longest = max(len(self._target(pair)) for pair in self.pieces.pairs)

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        self.model.train(self.dropout)
        labels = self._tensor([self._target(pair) for pair in batch], IGNORED)
        loss: Tensor = self.model(**self._source([p.text for p in batch]), labels=labels).loss
        return loss

    def parse(self, texts: Sequence[str]) -> list[str]:
        ordered, rows = sorted(dict.fromkeys(texts), key=len), []
        self._admit(itertools.chain(*self.tokenizer(ordered).input_ids))
        for start in range(0, len(ordered), PARSE_BATCH):
            source = self._source(ordered[start : start + PARSE_BATCH])
            # BART's own settings are for summaries, and forbid a repeated trigram.
            rows += self.model.generate(
                **source,
                max_new_tokens=self.longest + 3 * source["input_ids"].size(1),
                num_beams=1,
                do_sample=False,
                min_length=0,
                no_repeat_ngram_size=0,
                forced_bos_token_id=None,
            ).tolist()
        tokens = list(self.ids)
        meanings = (self._meaning([tokens[number] for number in row]) for row in rows)
        parsed = dict(zip(ordered, meanings, strict=True))
        return [parsed[text] for text in texts]

    def _admit(self, tokens: Iterable[Token]) -> None:
        """Gives the model an embedding for each token that it lacks."""
        new = [token for token in dict.fromkeys(tokens) if token not in self.ids]
        known = len(self.ids)
        self.ids.update(zip(new, itertools.count(known)))
        table = self.model.resize_token_embeddings(len(self.ids), mean_resizing=False)
        table.requires_grad_(False)
        for number, token in enumerate(new, start=known):
            table.weight[number] = self._embedding(token)

    def _embedding(self, token: Token) -> Tensor:
        if isinstance(token, int):
            return self.embeddings[token]
        parts = self.embeddings[self._spell(token) or [self.tokenizer.unk_token_id]]
        mixed = parts.mean(0)
        mixed += NOISE * mixed.std() * torch.randn_like(mixed)
        mixed *= parts.norm(dim=1).mean() / mixed.norm()
        return mixed

    def _spell(self, piece: str) -> list[int]:
        numbers: list[int] = self.tokenizer.encode(" " + piece.strip(), add_special_tokens=False)
        return numbers

    def _target(self, pair: tuple[str, str]) -> list[Token]:
        _, meaning = self.pieces.pairs[pair]
        tokens = [token for piece in meaning for token in self.spellings[piece]]
        return [*tokens, self.tokenizer.eos_token_id]

    def _meaning(self, tokens: list[Token]) -> str:
        pieces: list[str] = []
        for kind, run in itertools.groupby(tokens, type):
            if kind is str:
                pieces += map(str, run)
            else:
                pieces += split_text(self.tokenizer.decode([*run], skip_special_tokens=True))
        return self.pieces.shorthand.join(pieces)

    def _source(self, texts: list[str]) -> dict[str, Tensor]:
        padding = self.tokenizer.pad_token_id
        source = self._tensor(self.tokenizer(texts).input_ids, padding)
        return {"input_ids": source, "attention_mask": source != padding}

    def _tensor(self, rows: list[list[Token]], padding: int) -> Tensor:
        numbered = [torch.tensor([self.ids[token] for token in row]) for row in rows]
        return pad_sequence(numbered, batch_first=True, padding_value=padding).to(self.model.device)
