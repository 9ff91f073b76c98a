"""Run another program on text, so that a crash or a hang is a clear error and leaves no process behind."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from dialex.errors import ModelError

_LAST_WORDS = 600


def output_lines(command: str | Sequence[str], lines: Sequence[str], timeout: float | None, name: str) -> list[str]:
    """What the program prints for `lines` on its standard input. Only LF ends a line. A string is run by the shell."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, shell=isinstance(command, str), stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except OSError as error:
        raise ModelError(f"{name} can't be started: {error.strerror}.") from error
    with process:
        try:
            output, errors = process.communicate("".join(f"{line}\n" for line in lines).encode(), timeout)
        except subprocess.TimeoutExpired:
            _stop(process)
            raise ModelError(
                f"{name} did not finish {len(lines)} lines in {timeout:g} seconds, and was stopped. It must read its "
                "input to the end and then exit. If it is only slow, raise --timeout or lower --batch-size."
            ) from None
        except BaseException:
            _stop(process)
            raise
    if process.returncode:
        said = errors.decode(errors="replace").strip()[-_LAST_WORDS:]
        raise ModelError(
            f"{name} failed with exit status {process.returncode}." + (f" It said:\n{said}" if said else "")
        )
    try:
        text = output.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ModelError(f"{name} printed something that is not UTF-8 ({error}). Have it write UTF-8.") from error
    return text.removesuffix("\n").split("\n") if text else []


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """The shell's children, too. Windows has no group of them."""
    import psutil

    with suppress(ProcessLookupError, psutil.Error):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        for child in psutil.Process(process.pid).children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    process.kill()
