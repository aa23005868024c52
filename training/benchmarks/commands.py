"""`python -m training benchmark`"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

from training.benchmarks.shingles import compare
from training.commands import data_option, print_json


@click.group()
def benchmark() -> None:
    """Measure speed. Use an otherwise idle machine."""


@benchmark.command()
@data_option
@click.option("--rows", type=click.IntRange(1), default=2000, show_default=True)
def shingles(data: Path, rows: int) -> None:
    """Shingles beside the drfp package, which the `benchmarks` extra installs."""
    print_json(compare(data, rows))


@benchmark.command()
def window() -> None:
    """Start-up, warm predictions and the longest stall, in a real window with an empty log."""
    with tempfile.TemporaryDirectory() as home:
        subprocess.run(
            [sys.executable, "-m", "rxndesk.ui.stopwatch", str(time.time())],
            env=os.environ | {"RXNDESK_HOME": home},
            check=True,
        )
