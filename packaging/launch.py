"""The bundle's one program. It is also the `python -P -m MODULE` of the window's helpers."""

import runpy
import sys

from rxndesk.cli.main import main

if sys.argv[1:3] == ["-P", "-m"]:
    runpy.run_module(sys.argv[3], run_name="__main__")
else:
    main(prog_name="rxndesk")
