"""The structure editor: Ketcher, offline, in a web view that loads on first use.

Before the QApplication is made, call `prepare_application()`. It imports no web engine.
"""

from rxndesk.ui.sketcher.startup import prepare_application
from rxndesk.ui.sketcher.widget import Sketcher

__all__ = ["Sketcher", "prepare_application"]
