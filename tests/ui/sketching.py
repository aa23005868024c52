"""A user at the sketcher."""

import json

from PySide6.QtCore import QPoint, Qt

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 60_000


class User:
    """Finds things on the page by script, and acts on them with real input events."""

    def __init__(self, sketcher, qtbot):
        self.sketcher = sketcher
        self.qtbot = qtbot

    @property
    def view(self):
        return self.sketcher.focusProxy()

    def ask(self, expression):
        with self.qtbot.waitCallback(timeout=PATIENCE_MS) as answer:
            self.view.page().runJavaScript(f"JSON.stringify({expression})", 0, answer)
        return json.loads(answer.args[0] or "null")

    def wait_for(self, expression):
        self.qtbot.waitUntil(lambda: bool(self.ask(expression)), timeout=PATIENCE_MS // 4)
        return self.ask(expression)

    def open(self, scheme):
        self.ask("!!(window.before = ketcher.editor.historyStack.at(-1))")
        self.sketcher.set_scheme(scheme)
        self.wait_for("ketcher.editor.historyStack.at(-1) !== window.before")

    def find(self, selector):
        boxes = f"[...document.querySelectorAll({json.dumps(selector)})]"
        box = self.wait_for(f"{boxes}.map(e => e.getBoundingClientRect()).find(b => b.width)")
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return QPoint(round(x * self.view.zoomFactor()), round(y * self.view.zoomFactor()))

    def atom(self, symbol):
        return self.find(f'[data-testid="atom"][data-atomLabel="{symbol}"]')

    def click(self, point):
        self.drag(point, point)

    def drag(self, start, end):
        surface = self.view.focusProxy()
        self.qtbot.mouseMove(surface, start)
        self.qtbot.mousePress(surface, LEFT, pos=start)
        if end != start:
            for point in ((start + end) / 2, end):
                self.qtbot.mouseMove(surface, point)
                self.qtbot.wait(40)
        self.qtbot.mouseRelease(surface, LEFT, pos=end)
        self.qtbot.wait(60)

    def press(self, button):
        self.click(self.find(f'[data-testid="{button}"]'))

    def edit(self, action, *arguments, expect="edited"):
        with self.qtbot.waitSignal(getattr(self.sketcher, expect), timeout=15_000) as caught:
            action(*arguments)
        return caught.args[0]
