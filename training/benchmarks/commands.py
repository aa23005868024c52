"""`python -m training benchmark`. Each command imports its own parts of the app, and its peers."""

import os
import subprocess
import sys
import time
from pathlib import Path

import click
import torch

from rxndesk.models.files import find_model
from training.benchmarks.paper import report
from training.benchmarks.paper.methods import Bench
from training.options import data_option, device_option, folder_option, print_json

_mode_option = click.option("--mode", type=click.Choice(["quick", "full"]), default="quick")
_rows_option = click.option("--rows", type=click.IntRange(1), default=3000, show_default=True)


@click.group()
def benchmark() -> None:
    """Measure speed. Use an otherwise idle machine."""


@benchmark.command()
@data_option
@_rows_option
def shingles(data: Path, rows: int) -> None:
    """Shingles beside the drfp package, which the `benchmarks` extra installs."""
    from training.benchmarks.shingles import compare

    print_json(compare(data, rows))


@benchmark.command()
def window() -> None:
    """Start-up, warm predictions and the longest stall, in a real window with an empty log."""
    from training.benchmarks.running import empty_home

    with empty_home() as home:
        subprocess.run(
            [sys.executable, "-m", "rxndesk.ui.stopwatch", str(time.time())],
            env=os.environ | {"RXNDESK_HOME": str(home)},
            check=True,
        )


@benchmark.command("import")
@data_option
@_rows_option
def import_table(data: Path, rows: int) -> None:
    """Importing patent reactions into an empty log."""
    from training.benchmarks.importing import time_import

    print_json(time_import(data, rows))


@benchmark.command()
@data_option
@click.argument("table")
@_mode_option
@click.option("--split", default="random_0", show_default=True)
def finetune(data: Path, table: str, mode: str, split: str) -> None:
    """Fine-tuning on the training part of a yield table, scored on its test part."""
    from training.benchmarks import finetuning

    print_json(finetuning.on_table(data, table, mode, split))


@benchmark.command("finetune-cost")
@data_option
@_rows_option
@_mode_option
def finetune_cost(data: Path, rows: int, mode: str) -> None:
    """The time and memory of fine-tuning on patent reactions."""
    from training.benchmarks import finetuning

    print_json(finetuning.on_patents(data, rows, mode))


@benchmark.command("finetune-products")
@data_option
def finetune_products(data: Path) -> None:
    """Teaching the edit model the reaction type that its training withholds."""
    from training.benchmarks import finetuning

    print_json(finetuning.on_withheld_products(data))


@benchmark.command()
def plates() -> None:
    """Screening 1,536 conditions and 384 products, and suggesting a round."""
    from training.benchmarks import screening

    print_json(screening.time_plates())


@benchmark.command()
@data_option
@click.option("--rows", type=click.IntRange(1000), default=100_000, show_default=True)
def batch(data: Path, rows: int) -> None:
    """The memory and the steadiness of a long `predict --input`."""
    from training.benchmarks import screening

    print_json(screening.time_batch(data, rows))


@benchmark.command("replay")
@data_option
@click.option("--draws", type=click.IntRange(1), default=10, show_default=True)
@click.option("--screens", type=click.IntRange(1), help="Only the first of each table.")
@click.option("--baybe", is_flag=True, help="Run BayBE too, from the `benchmarks` extra.")
def replay_screens(data: Path, draws: int, screens: int | None, baybe: bool) -> None:
    """Round two on real screens, beside a plain Gaussian process."""
    from training.benchmarks.replay import replay

    print_json(replay(data, draws, screens, baybe))


@benchmark.command()
@data_option
@folder_option
@device_option
@click.option("--method", "methods", multiple=True, type=click.Choice(report.METHODS))
@click.option("--pretrained", default="pretrained", show_default=True)
@click.option("--patents", default="patents", show_default=True)
@click.option("--workers", type=click.IntRange(1), default=1, help="Runs side by side.")
def readish(
    data: Path,
    folder: Path,
    device: torch.device,
    methods: tuple[str, ...],
    pretrained: str,
    patents: str,
    workers: int,
) -> None:
    """The ReaDISH paper's Tables 2, 8 and 9. Finished runs are kept in the folder."""
    bench = Bench(data, find_model(pretrained), find_model(patents), device)
    report.run(bench, folder, methods or report.METHODS, workers)
    click.echo("\n".join(report.tables(data, folder)))


@benchmark.command()
@device_option
@click.option("--rows", type=click.IntRange(1), help="Only the first rows of the bench suite.")
def agreement(device: torch.device, rows: int | None) -> None:
    """The answers on a GPU, beside those on the CPU."""
    from training.benchmarks.agreement import agreement as compare

    print_json(compare(device.type, rows))


@benchmark.command("products")
@data_option
@click.option("--rows", type=click.IntRange(1), default=1000, show_default=True)
def product_speed(data: Path, rows: int) -> None:
    """Reactions a second through `predict --input --only products`, for each engine."""
    from training.benchmarks.speed import time_products

    print_json(time_products(data, rows))


@benchmark.command()
@data_option
@click.option("--rows", type=click.IntRange(1), default=512, show_default=True)
@click.option("--model", required=True, help="Of the paper or the plain preset.")
def beam(data: Path, rows: int, model: str) -> None:
    """A transformer's beam search beside CTranslate2's, and beside the shipped transformer's."""
    from training.benchmarks.beam import compare

    print_json(compare(data, rows, find_model(model)))


@benchmark.command("yields")
@data_option
def yield_speed(data: Path) -> None:
    """The yield model on a plate whose molecules are known, and on new reactions."""
    from training.benchmarks.speed import time_yields

    print_json(time_yields(data))


@benchmark.command()
@data_option
@click.option("--rows", type=click.IntRange(100), default=100_000, show_default=True)
@click.option("--home", type=click.Path(file_okay=False, path_type=Path), help="Keep the log here.")
def notebook(data: Path, rows: int, home: Path | None) -> None:
    """Opening, scrolling and searching a large log, in a real window."""
    from training.benchmarks.notebook import time_notebook

    time_notebook(data, rows, home)
