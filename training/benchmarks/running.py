"""Running an `rxndesk` command as a user does, with its time and peak memory."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def empty_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def measure(home: Path, *arguments: object) -> tuple[Any, dict[str, float]]:
    """The command's JSON, if it prints any, and its cost. For Linux, which counts in kilobytes."""
    command = [sys.executable, "-m", "rxndesk", *map(str, arguments)]
    start = time.monotonic()
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            command, env=os.environ | {"RXNDESK_HOME": str(home)}, stdout=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        output.seek(0)
        printed = json.loads(output.read() or "null")
    return printed, {
        "seconds": round(time.monotonic() - start, 1),
        "processor_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": usage.ru_maxrss // 1024,
    }
