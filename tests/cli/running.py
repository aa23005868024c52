import csv
import json
from pathlib import Path

from click.testing import CliRunner

from rxndesk.cli.main import main


def rxndesk(*arguments, status=0):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def json_of(*arguments):
    return json.loads(rxndesk(*arguments, "--json").stdout)


def rows_of(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
