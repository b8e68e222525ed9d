"""graft's commands as methods."""

from __future__ import annotations

import builtins
import difflib
import functools
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from graft import _inputs, _sides
from graft._errors import Error, UsageError, warn
from graft._inputs import Option, Records, Rules, StrPath
from graft._process import Message, exchange
from graft._result import Result


@functools.cache
def _manual() -> dict[str, Message]:
    """Returns the commands and their options, which only the binary lists."""
    commands: dict[str, Message] = exchange({}, {})[0]["commands"]
    return commands


class Database:
    """A store of corpora. It holds no lock between calls, and needs no closing.

    Each command of graft is a method, and each of its flags a keyword argument, which
    `help` lists. `--in` is `corpora`, `--set` is `params`, `--as` is `as_` and
    `--for` is `for_`.
    """

    _embedded = False

    def __init__(self, path: StrPath) -> None:
        self.path = os.path.abspath(os.path.expanduser(path))

    def __repr__(self) -> str:
        return f"graft.open({self.path!r})"

    def load(
        self, name: str, *data: StrPath | Records | Iterable[StrPath], **options: Option
    ) -> Result:
        """Stores files, folders, DataFrames, datasets or lists of dicts as one corpus."""
        return self._call("load", name, *data, **options)

    def list(self, **options: Option) -> Result:
        """Lists the corpora and their sizes."""
        return self._call("list", **options)

    def query(self, goal: str, **options: Option) -> Result:
        """Answers one query. `params` gives the value of each `$name` in it."""
        return self._call("query", goal, **options)

    def run(self, file: StrPath | Rules, **options: Option) -> Result:
        """Answers every `?-` query of a rule file, each in a table of its own."""
        return self._call("run", file, **options)

    def augment(self, file: StrPath | Rules | None = None, **options: Option) -> Result:
        """Returns the new pairs that a rule file derives from `corpora`."""
        return self._call("augment", file=file, **options)

    def demonstrations(
        self, corpus: str, targets: StrPath | Records | Iterable[str], n: int, **options: Option
    ) -> builtins.list[builtins.list[dict[str, Any]]]:
        """Returns for each target a list of `n` records of `corpus`, the most useful first.

        The targets are a corpus's name, a path, records or a list of texts. The options
        are those of `pick`.
        """
        picked = self._call("pick", corpora=corpus, for_=targets, n=n, **options)
        groups: builtins.list[builtins.list[dict[str, Any]]] = []
        for record in picked:
            if record["rank"] == 1:
                groups.append([])
            groups[-1].append(record)
        return groups

    def export(self, name: str, **options: Option) -> Result:
        """Returns the records of a corpus."""
        return self._call("export", name, **options)

    def score(
        self,
        gold: StrPath | Records | Iterable[str],
        *predictions: StrPath | Records | Iterable[str | None],
        **options: Option,
    ) -> Result:
        """Scores predictions. Each side is a corpus's name, a path, records or a list of meanings."""
        sides = [_sides.predictions(side) for side in predictions]
        if all(isinstance(side, _sides.Meanings) for side in sides):
            # A model may garble the id or the sentence that it writes above an AMR.
            options.setdefault("pair_by", "position")
        return self._call("score", _sides.gold(gold), *sides, **options)

    def help(self, command: str) -> None:
        """Prints what a command does, and its keyword arguments."""
        print(_help(command))

    def __getattr__(self, command: str) -> Callable[..., Result]:
        """Makes a method of any other command, such as `split`, `induce`, `show` or `why`."""
        if command.startswith("_") or command not in _manual():
            raise AttributeError(f"graft has no command {command!r}", name=command, obj=self)
        method = functools.partial(self._call, command)
        method.__doc__ = _help(command)
        return method

    def __dir__(self) -> Iterable[str]:
        return {*super().__dir__(), *_manual()}

    def _call(self, command: str, /, *arguments: object, **options: object) -> Result:
        inputs = _inputs.Inputs()
        words: builtins.list[str] = []
        for argument in map(inputs.convert, arguments):
            words.extend(map(str, argument if isinstance(argument, builtins.list) else [argument]))
        fields: Message = {"db": self.path, "samples": self._embedded}
        for keyword, value in options.items():
            if keyword == "params" and isinstance(value, Mapping):
                value = {name: _inputs.parameter(each) for name, each in value.items()}
            elif keyword == "timeout" and isinstance(value, int | float):
                value = f"{value:f}s"
            elif keyword == "for_":
                value = inputs.convert(_sides.targets(value))
            else:
                value = inputs.convert(value)
            fields[_field(command, keyword)] = value
        request = {"command": command, "arguments": words, "fields": fields}
        reply, buffers = exchange({**request, "directory": os.getcwd()}, inputs.texts)
        if failure := reply.get("error"):
            kind = UsageError if failure.pop("usage") else Error
            error = kind(**failure)
            for warning in reply.get("warnings", ()):
                error.add_note(f"warning: {warning}")
            raise error
        for warning in reply.get("warnings", ()):
            warn(warning)
        return Result(reply, buffers)


def _field(command: str, keyword: str) -> str:
    options = _manual()[command]["options"]
    if keyword not in options:
        near = difflib.get_close_matches(keyword, options, n=1)
        remedy = f"did you mean {near[0]}?" if near else f"it has {', '.join(options)}"
        raise UsageError(f"{command} has no option {keyword}: {remedy}", remedy=remedy)
    return str(options[keyword]["field"])


def _help(command: str) -> str:
    if command not in _manual():
        raise UsageError(f"graft has no command {command!r}: it has {', '.join(_manual())}")
    entry = _manual()[command]
    options = [f"  {k:<15} {o['help']}" for k, o in entry["options"].items() if o["help"]]
    return "\n".join([entry["usage"], "", entry["help"], "", *options])


def open(path: StrPath | None = None) -> Database:
    """Returns the store in a file: by default $GRAFT_DB, or graft.db. `load` creates it."""
    return Database(path or os.environ.get("GRAFT_DB") or "graft.db")


def samples() -> Database:
    """Returns a new, temporary store of the embedded corpora, such as geo and pmb."""
    # A file outlives an interrupt, which the binary's own copy in memory would not.
    folder = tempfile.mkdtemp(prefix="graft-")
    db = Database(os.path.join(folder, "samples.db"))
    weakref.finalize(db, _remove, folder, os.getpid())
    embedded = Database(db.path)
    embedded._embedded = True
    for row in embedded.list():
        db.load(row["corpus"], embedded.export(row["corpus"]))
    return db


def _remove(folder: str, owner: int) -> None:
    if os.getpid() == owner:  # a forked worker leaves it to its parent
        shutil.rmtree(folder, ignore_errors=True)


def score(
    gold: StrPath | Records | Iterable[str],
    predictions: StrPath | Records | Iterable[str | None],
    **options: Option,
) -> dict[str, float]:
    """Returns the figures of one parser, as a trainer's `compute_metrics` must.

    The main one is `exact_match` for trees, `smatch` for SBN, `micro_f1` for PENMAN
    and `las` for CoNLL-U.
    A prediction that is broken, missing or no text scores 0. If a proof was cut short,
    a warning says so, and the figures are lower bounds.
    """
    rows: list[dict[str, Any]] = list(open().score(gold, predictions, **options))
    if len(rows) != 1 or "pairs" not in rows[0] or "prediction" not in rows[0]:
        raise UsageError("these options ask for a table, which graft.open().score returns")
    del rows[0]["prediction"]
    return {
        name: float(figure.partition("..")[0]) if isinstance(figure, str) else figure
        for name, figure in rows[0].items()
        if figure not in (None, "")
    }
