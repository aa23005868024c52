"""`python -m training`: make, score and time the shipped models."""

import click

from training.benchmarks.commands import benchmark
from training.commands import edits, yields

click.Group(help=__doc__, commands=[edits, yields, benchmark])()
