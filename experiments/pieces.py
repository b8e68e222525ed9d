"""Cuts texts and meanings into the pieces that a parser reads and writes.

A decoder takes one step for each piece, so punctuation joins the label that it belongs to.
Words that might be copied from the text stay whole and alone.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

# A label is taken for granted in a place only if it has been seen there this often.
CERTAIN = 20

_WORD = re.compile(r"\w+|\S")
_PIECE = re.compile(
    r"""
      \ [(,]\ [\w. ]+=\ (?:\*\ )?        # a role in COGS:      , theme = *
    | \w+\ ?\((?![\w. ]+=)\ ?            # a functor:           largest (
    | \.[nvar]\.\d\d\b                   # a sense in SBN:      .v.01
    | [A-Z][\w-]+\ (?:[-+<>]\d+|now|speaker|hearer)\b  # an edge in SBN: Agent -1
    | \ ?\)
    | \w+
    | [^\w)]+
    """,
    re.VERBOSE,
)
_LISP_PIECE = re.compile(
    r"""
      \(\ ?[^\s()]*(?:(?<!\w)\ )?        # a head:              (Event.start_?
    | \ ?\$\w+                           # a variable:          $0
    | \ ?\)
    | \w+
    | [^\w()]+
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r""""[^"]*"|\B'[^']*'\B""")


def split_text(text: str) -> list[str]:
    return _WORD.findall(text)


def split_meaning(meaning: str) -> list[str]:
    pattern = _LISP_PIECE if meaning.startswith("(") else _PIECE
    return [piece for piece in pattern.findall(meaning) if piece != " "]


def join_meaning(pieces: list[str]) -> str:
    """Undoes split_meaning, and closes the brackets that are left open."""
    meaning = re.sub(r"(?<=[\w)])\0(?=[\w(])", " ", "\0".join(pieces)).replace("\0", "")
    bare = _QUOTED.sub("", meaning)
    return meaning + " )" * (bare.count("(") - bare.count(")"))


class Place:
    """What has been written so far inside each open bracket, with all words alike."""

    def __init__(self) -> None:
        self.open: list[str] = []

    def key(self) -> str:
        return self.open[-1] if self.open else ""

    def advance(self, piece: str) -> None:
        if "(" in piece:
            self.open.append(piece)
        elif ")" in piece:
            del self.open[-1:]
            self._add("()")
        elif not piece.replace("_", "a").isalnum():
            self._add(piece)
        elif not self.key().endswith("\0"):
            self._add("\0")

    def _add(self, mark: str) -> None:
        if self.open:
            self.open[-1] += mark


class Shorthand:
    """Leaves out the pieces that always stand in their place in the training meanings.

    If `state (` always has one argument, its closing bracket is not worth a step of the decoder.
    Nor is a label that is the only one ever seen under its parent.
    """

    def __init__(self, meanings: Iterable[str]) -> None:
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for meaning in set(meanings):
            place = Place()
            for piece in split_meaning(meaning):
                seen[place.key()][piece] += 1
                place.advance(piece)
        self.implied = {
            key: piece
            for key, pieces in seen.items()
            for piece, count in pieces.items()
            if key and len(pieces) == 1 and (count >= CERTAIN or not re.search(r"\w", piece))
        }

    def split(self, meaning: str) -> list[str]:
        """Returns the pieces of a training meaning, less the implied ones and the last brackets."""
        place, kept = Place(), []
        for piece in split_meaning(meaning.rstrip(") ")):
            if place.key() not in self.implied:
                kept.append(piece)
            place.advance(piece)
        return kept

    def join(self, kept: Iterable[str]) -> str:
        """Undoes split, but for spacing."""
        place, pieces = Place(), []
        for piece in kept:
            following: str | None = piece
            while following:
                pieces.append(following)
                place.advance(following)
                following = self.implied.get(place.key())
        return join_meaning(pieces)


class Pieces:
    """The training pairs in pieces."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        distinct = dict.fromkeys(pairs)
        self.shorthand = Shorthand(meaning for _, meaning in distinct)
        self.pairs = {p: (split_text(p[0]), self.shorthand.split(p[1])) for p in distinct}
        split = self.pairs.values()
        # A piece that can always be copied is never written, so new names work like known ones.
        self.written = sorted({piece for text, meaning in split for piece in {*meaning} - {*text}})
        self.words = sorted({word for text, _ in split for word in text} - {*self.written})
