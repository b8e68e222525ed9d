import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import graft
from graft import _process

ENDLESS = "between(1, 1000000, _A), between(1, 1000000, _B), (_A * _B) mod 7 > 7"


def echo(number):
    [row] = graft.open().query("X = $n", params={"n": number})
    return row["X"]


def test_an_interrupt_stops_the_query_and_not_the_session(db):
    stopped = _process._process.child
    main = threading.main_thread().ident
    threading.Timer(0.3, signal.pthread_kill, [main, signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        db.query(ENDLESS)
    assert stopped.returncode == 0
    db.drop("geo")


def test_timeout(samples):
    with pytest.raises(graft.Error, match="timed out"):
        samples.query(ENDLESS, timeout=0.05)


def test_a_process_that_dies_is_replaced(db):
    threading.Timer(0.3, _process._process.child.kill).start()
    with pytest.raises(graft.Error, match="process ended"):
        db.query(ENDLESS)
    assert len(db.list()) == 1


def test_an_idle_process_holds_no_lock(db):
    result = db.query("text(D, T)")
    subprocess.run([_process.BINARY, "drop", "geo"], check=True)
    assert len(result.to_pandas()) > 0
    assert len(db.list()) == 0


def test_the_next_query_sees_the_load_of_another_process(db, tmp_path):
    for word in ("rivers", "lakes", "towns"):
        (tmp_path / "new.tsv").write_text(f"the {word}\tanswer({word}(all))\n")
        subprocess.run([_process.BINARY, "load", "--replace", "geo", "new.tsv"], check=True)
        for _ in range(3):
            assert list(db.query("token(_, 1, Word)")) == [{"Word": word}]


def test_the_process_ends_with_a_killed_interpreter():
    script = f"""
import graft, os, threading
graft.open().rules()
threading.Timer(0.2, os._exit, [3]).start()
graft.open().query({ENDLESS!r})
"""
    # The binary inherits standard error, which is read to its end only once both have gone.
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=60, check=False
    )
    assert (ended.returncode, ended.stderr) == (3, b"")


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(echo, range(40))) == list(range(40))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform does not fork")
def test_forked_workers_get_their_own_answers():
    echo(0)
    own = _process._process
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(echo, range(20)) == list(range(20))
    assert echo(7) == 7
    assert _process._process is own
