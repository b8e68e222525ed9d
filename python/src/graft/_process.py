"""The one graft process that serves an interpreter. internal/front/pipe is the other end."""

import atexit
import contextlib
import io
import json
import os
import subprocess
import threading
from pathlib import Path
from typing import Any

from graft._errors import Error

BINARY = Path(__file__).parent / "bin" / ("graft.exe" if os.name == "nt" else "graft")

Message = dict[str, Any]


class Process:
    """A running binary. What it keeps between requests only saves time, so another can replace it."""

    def __init__(self) -> None:
        # In a session of its own it does not get the terminal's Ctrl-C. With no buffer
        # for its input, a forked interpreter has no half-written request to flush.
        self.child = subprocess.Popen(
            [BINARY, "pipe"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )
        assert isinstance(self.child.stdin, io.FileIO)
        assert isinstance(self.child.stdout, io.FileIO)
        self.requests, self.replies = self.child.stdin, io.BufferedReader(self.child.stdout)

    def exchange(self, request: Message, texts: dict[str, bytes]) -> tuple[Message, list[bytes]]:
        sizes = [{"name": name, "size": len(text)} for name, text in texts.items()]
        line = json.dumps({**request, "texts": sizes}).encode() + b"\n"
        for part in (line, *texts.values()):
            unsent = memoryview(part)
            while unsent:
                unsent = unsent[self.requests.write(unsent) :]
        line = self.replies.readline()
        if not line.endswith(b"\n"):
            raise EOFError
        reply: Message = json.loads(line)
        buffers = [self.replies.read(size) for size in reply.get("sizes", ())]
        if sum(map(len, buffers)) < sum(reply.get("sizes", ())):
            raise EOFError
        return reply, buffers

    def disconnect(self) -> None:
        """Closes this end of the pipes. The binary stops its command when it sees that."""
        self.requests.close()
        self.replies.raw.close()


_lock = threading.RLock()
_process: Process | None = None


def exchange(request: Message, texts: dict[str, bytes]) -> tuple[Message, list[bytes]]:
    """Sends a request with its files in memory, and returns the reply with its buffers."""
    global _process
    with _lock:
        if _process is None or _process.child.poll() is not None:
            _stop()
            _process = Process()
        try:
            return _process.exchange(request, texts)
        except (EOFError, BrokenPipeError):
            raise Error(f"the graft process ended with status {_stop()}") from None
        except BaseException:
            # An interrupt may come in the middle of a message, so the pipes are of no more use.
            _stop()
            raise


@atexit.register
def _stop() -> int | None:
    global _process
    process, _process = _process, None
    if process is None:
        return None
    process.disconnect()
    return process.child.wait()


def _leave_to_parent() -> None:
    """Lets a forked interpreter, such as a data loader's worker, start a process of its own."""
    global _lock, _process
    if _process is not None:
        _process.disconnect()
        _process.child.returncode = 0  # it is the parent's to wait for
    _lock, _process = threading.RLock(), None


with contextlib.suppress(AttributeError):  # Windows does not fork
    os.register_at_fork(after_in_child=_leave_to_parent)
