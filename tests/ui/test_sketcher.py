"""The real Ketcher, driven by mouse and keyboard. One editor serves most of the tests."""

import gc
import os
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from rxndesk.chem.formats import Scheme
from rxndesk.chem.parser import parse_reaction
from rxndesk.ui.sketcher import Sketcher, startup, widget
from tests.ui.sketching import LEFT, PATIENCE_MS, User

EMPTY_SPOT = QPoint(250, 340)
FIRST = Scheme(parse_reaction("CCBr.CN"))


@pytest.fixture(scope="module")
def shared_sketcher(qapp):
    sketcher = Sketcher()
    sketcher.resize(900, 430)
    sketcher.set_scheme(FIRST)
    sketcher.show()
    yield sketcher
    sketcher.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def user(shared_sketcher, qtbot):
    qtbot.waitUntil(lambda: shared_sketcher.is_ready, timeout=PATIENCE_MS)
    user = User(shared_sketcher, qtbot)
    user.wait_for("ketcher.editor.historyStack.length")
    yield user
    qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_Escape)
    shared_sketcher.set_scheme(FIRST)
    user.wait_for("ketcher.editor.struct().atoms.size === 5")


def shown_text(sketcher):
    return sketcher.findChild(QLabel).text()


def test_a_scheme_set_before_loading_is_drawn(user):
    user.press("Cl-button")
    assert user.edit(user.click, user.atom("Br")) == Scheme(parse_reaction("CCCl.CN"))


def test_drawing_on_an_empty_page_gives_reactants(user):
    user.open(None)
    user.press("template-0")
    assert user.edit(user.click, QPoint(300, 200)).reaction == parse_reaction("c1ccccc1")
    user.press("O-button")
    assert user.edit(user.click, QPoint(500, 200)).reaction == parse_reaction("c1ccccc1.O")


def test_a_drawn_arrow_gives_the_roles(user):
    user.open(None)
    user.press("N-button")
    for x, y in ((200, 200), (400, 160), (600, 200)):
        user.click(QPoint(x, y))
    user.press("reaction-arrow-open-angle")
    user.sketcher.flush()
    scheme = user.edit(user.drag, QPoint(300, 200), QPoint(500, 200))
    assert scheme.reaction == parse_reaction("N>N>N")


@pytest.mark.parametrize(
    "smiles",
    [
        "C[C@H](N)c1ccccc1.Cl.BrCC>CCN(CC)CC.Cl>C[C@H](NCC)c1ccccc1 |&1:1,f:0.1|",
        "Br/C=C\\C.CC=CB(O)O>CC#N->[Pd](Cl)(Cl)<-N#CC.[K+].[K+].[O-]C([O-])=O>",
        "BrC[C@@H](O)[C@H](N)C[C@H]([2H])F>[Na].[NaH].[Cu].CC1(C)CCCC(C)(C)N1[O]> |o1:2,4|",
    ],
    ids=["salt and racemate", "complex and alkenes", "metals and radical"],
)
def test_everything_else_survives_an_edit(user, smiles):
    conditions = 'XPhos (5 mol%), dioxane/water 4:1, 90 °C, "dry" \\ <b>16 h</b> `${x}`'
    user.open(Scheme(parse_reaction(smiles), conditions))
    user.press("I-button")
    scheme = user.edit(user.click, user.atom("Br"))
    assert scheme == Scheme(parse_reaction(smiles.replace("Br", "I")), conditions)


def test_a_drawn_wedge_gives_one_enantiomer(user):
    user.open(Scheme(parse_reaction("SC(N)O")))
    user.qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_Escape)
    for _ in range(2):  # This key steps from the plain bond to the wedge.
        user.qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_1)
        user.qtbot.wait(100)
    carbon = (user.atom("S") + user.atom("N") + user.atom("O")) / 3
    scheme = user.edit(user.drag, carbon, carbon + (carbon - user.atom("N")))
    assert scheme.reaction.reactants[0].smiles in {"C[C@](N)(O)S", "C[C@@](N)(O)S"}


def test_an_abbreviation_from_ketchers_library_expands(user):
    user.press("template-lib")
    user.press("functional-groups-tab")
    user.click(user.find('[title="Boc"]'))
    scheme = user.edit(user.click, user.atom("Br"))
    assert scheme.reaction == parse_reaction("CCC(=O)OC(C)(C)C.CN")


def test_a_pasted_pyrrole_can_be_methylated(user, qapp):
    user.open(None)
    user.click(EMPTY_SPOT)
    qapp.clipboard().setText("c1cc[nH]c1")
    user.qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.wait_for("ketcher.editor.struct().atoms.size")
    assert user.edit(user.click, QPoint(400, 200)).reaction == parse_reaction("c1cc[nH]c1")
    user.qtbot.keyClick(user.view.focusProxy(), Qt.Key.Key_1)
    assert user.edit(user.click, user.atom("N")).reaction == parse_reaction("Cn1cccc1")


def test_text_typed_over_the_arrow_becomes_the_conditions(user):
    user.press("text")
    user.click(user.find('[data-testid="rxn-arrow"]') + QPoint(-20, -30))
    user.click(user.find('[contenteditable="true"]'))
    user.qtbot.keyClicks(user.view.focusProxy(), "THF, rt")
    assert user.edit(user.press, "OK") == Scheme(FIRST.reaction, "THF, rt")


def test_a_second_arrow_is_refused_and_the_drawing_kept(user):
    user.press("reaction-arrow-open-angle")
    message = user.edit(user.drag, EMPTY_SPOT, EMPTY_SPOT + QPoint(120, 0), expect="rejected")
    assert "two arrows" in message
    assert user.edit(user.press, "undo") == FIRST


def test_clearing_the_page_reports_none(user):
    assert user.edit(user.press, "clear-canvas") is None


def test_a_scheme_from_the_window_is_no_edit_and_overtakes_one(user, qtbot):
    with qtbot.assertNotEmitted(user.sketcher.edited, wait=3 * widget.EDIT_DELAY_MS):
        # By script, because a click could reach the page after the new scheme.
        user.view.page().runJavaScript("ketcher.editor.clear()")
        user.sketcher.set_scheme(Scheme(parse_reaction("CCO>>CC=O")))
    user.wait_for("ketcher.editor.struct().atoms.size === 6")


def test_handing_an_edit_back_leaves_the_drawing_as_drawn(user, qtbot):
    user.press("O-button")
    scheme = user.edit(user.click, EMPTY_SPOT)
    drawn_at = user.atom("O")
    user.sketcher.set_scheme(scheme)
    qtbot.wait(300)
    assert user.atom("O") == drawn_at


def test_clean_up_runs_in_the_bundled_worker(user):
    assert user.edit(user.press, "Layout button").reaction == FIRST.reaction


def test_the_tools_fit_the_pane_and_needless_ones_are_gone(user):
    for button in ("text", "I-button", "period-table", "template-lib"):
        assert user.sketcher.rect().contains(user.find(f'[data-testid="{button}"]'))
    names = user.ask("[...document.querySelectorAll('button')].map(b => b.title).join()")
    assert "Undo" in names
    assert not any(word in names for word in ("Macro", "Recognize", "3D", "About", "Help"))


def test_the_page_reaches_no_server(user):
    gc.collect()  # The blocking must not hang on an object that nothing refers to.
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            # Without this setting Qt would refuse by itself, and the test would prove nothing.
            settings = user.view.settings()
            settings.setAttribute(settings.WebAttribute.LocalContentCanAccessRemoteUrls, True)
            user.qtbot.wait(100)
            url = f"http://127.0.0.1:{server.server_port}/"
            user.ask(f"fetch('{url}').catch(() => {{}}).then(() => window.tried = true)")
            user.wait_for("window.tried")
        finally:
            server.shutdown()
    assert requests == []


def test_the_drawing_outlives_a_crash_of_the_web_engine(user, qtbot):
    user.press("Cl-button")
    user.edit(user.click, user.atom("Br"))
    renderer = user.view.page().renderProcessPid()
    assert renderer > 0
    user.edit(os.kill, renderer, getattr(signal, "SIGKILL", signal.SIGTERM), expect="failed")
    assert "ended unexpectedly" in shown_text(user.sketcher)
    with qtbot.waitSignal(user.sketcher.ready, timeout=PATIENCE_MS):
        qtbot.mouseClick(user.sketcher.findChild(QPushButton), LEFT)
    user.wait_for("[...ketcher.editor.struct().atoms.values()].some(a => a.label === 'Cl')")


def failure_shown(qtbot):
    sketcher = Sketcher()
    qtbot.addWidget(sketcher)
    assert "Loading" in shown_text(sketcher)
    with qtbot.waitSignal(sketcher.failed, timeout=PATIENCE_MS):
        sketcher.show()
    sketcher.set_scheme(FIRST)
    return shown_text(sketcher)


def test_a_missing_bundle_is_explained(qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(widget, "resource", lambda *parts: tmp_path.joinpath(*parts))
    assert "files are missing" in failure_shown(qtbot)


def test_a_missing_library_is_explained(qtbot, monkeypatch):
    monkeypatch.delitem(sys.modules, "rxndesk.ui.sketcher.engine", raising=False)
    monkeypatch.setitem(sys.modules, "PySide6.QtWebEngineCore", None)
    assert "web engine cannot be loaded" in failure_shown(qtbot)


def test_a_page_that_never_starts_is_given_up(qtbot, monkeypatch, tmp_path):
    (tmp_path / "index.html").write_text("<p>no editor</p>")
    monkeypatch.setattr(widget, "resource", lambda *_: tmp_path / "index.html")
    monkeypatch.setattr(widget, "LOAD_TIMEOUT_MS", 500)
    assert "did not start within 0.5 seconds" in failure_shown(qtbot)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no root")
@pytest.mark.parametrize(("user_id", "flags"), [(0, "--own --no-sandbox"), (1000, "--own")])
def test_only_root_goes_without_the_sandbox(monkeypatch, user_id, flags):
    monkeypatch.setenv("QTWEBENGINE_CHROMIUM_FLAGS", "--own")
    monkeypatch.setattr(os, "geteuid", lambda: user_id)
    startup.allow_running_as_root()
    assert os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] == flags


def test_the_web_engine_is_not_imported_until_shown(pytestconfig):
    script = (
        "import sys; from PySide6.QtWidgets import QApplication;"
        "from rxndesk.ui.sketcher import Sketcher, prepare_application;"
        "prepare_application(); app = QApplication(); sketcher = Sketcher(); app.processEvents();"
        "print([name for name in sys.modules if 'WebEngine' in name])"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=pytestconfig.rootpath)
    assert output.strip() == b"[]"
