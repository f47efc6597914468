import _thread
import multiprocessing
import os
import select
import signal
import subprocess
import sys
import threading

import numpy as np
import planted
import pytest
from conftest import PROGRAM
from weigh import RuleClassifier, _core


@pytest.fixture
def interruptible():
    """A process that was started in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_another_thread_runs_during_a_fit_and_can_interrupt_it(monkeypatch):
    rng = np.random.default_rng(0)
    X = rng.random((50_000, 30))
    y = (X @ rng.random((30, 20))).argmax(axis=1) + 20 * (X[:, 0] * 10).astype(int)
    learn, returned = _core.learn, []

    def interrupted(*arguments):
        threading.Timer(0.1, _thread.interrupt_main).start()
        # The loop in `extend` takes the result before Python could raise the interrupt itself.
        returned.extend(map(learn, *zip(arguments)))

    monkeypatch.setattr(_core, "learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        RuleClassifier(folds=100).fit(X, y)
    assert returned == []


def rules(threads=None):
    data = planted.table(40_000)[["n0", "c0", "label"]]
    return str(
        RuleClassifier(threads=threads, form="formula").fit(
            data.drop(columns="label"), data["label"]
        )
    )


@pytest.mark.skipif(sys.platform != "linux", reason="fork is the custom only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_rules_are_the_same_on_any_threads_and_after_a_fork():
    expected = rules(threads=3)
    assert rules(threads=1) == expected
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(rules).get(timeout=60) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_program_shows_progress_while_it_is_still_reading():
    import pty

    screen, terminal = pty.openpty()
    command = [PROGRAM, "learn", "-", "--target", "y"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=terminal, env=environment):
        shown = b""
        while b"Reading" not in shown and select.select([screen], [], [], 30)[0]:
            shown += os.read(screen, 1000)
    os.close(screen)
    os.close(terminal)
    assert b"Reading" in shown
