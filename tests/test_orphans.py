"""No process outlives the one that started it, also with only the means that Windows has."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from dialex.errors import ModelError
from dialex.mt.systems.programs import output_lines

PARENT = """
import os, time, loky
from dialex.parallel import workers

def as_on_windows(parent):
    os.getppid = lambda: parent
    workers._serve(parent)

pool = loky.ProcessPoolExecutor(1, initializer=as_on_windows, initargs=(os.getpid(),))
print(pool.submit(os.getpid).result(), flush=True)
pool.submit(time.sleep, 600).result()
"""


def has_ended(process):
    """An orphan may be left a zombie, where nothing collects those."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(300):
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        process.kill()
        return False
    return True


def test_a_worker_ends_with_its_parent_though_it_keeps_the_parents_id():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        assert has_ended(worker)


def test_a_stopped_command_takes_its_children_along_with_no_process_group(monkeypatch):
    children = []

    def hang(process, *_):
        children.append(psutil.Process(int(process.stdout.readline())))
        raise subprocess.TimeoutExpired("", 1)

    monkeypatch.delattr(os, "killpg", raising=False)
    monkeypatch.setattr(subprocess.Popen, "communicate", hang)
    Path("hang.py").write_text("import os, time; print(os.getpid(), flush=True); time.sleep(600)")
    with pytest.raises(ModelError, match="was stopped"):
        output_lines(f'"{sys.executable}" hang.py && echo done', [], 1, "It")
    assert has_ended(children[0])
