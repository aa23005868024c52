// Starts Ketcher and connects it to the Bridge in rxndesk/ui/sketcher/engine.py.
// Drawings cross in both directions as KET strings, and are never evaluated.

import { Editor } from "ketcher-react";
import "ketcher-react/dist/index.css";
import { StandaloneStructServiceProvider } from "ketcher-standalone/dist/binaryWasmNoRender";
import { createElement } from "react";
import { createRoot } from "react-dom/client";

const HIDDEN_BUTTONS = [
  // The window has its own, or they need a server or the internet.
  "open save copy-image settings fullscreen help about recognize miew check analyse",
  // They draw what RxnDesk would refuse or ignore.
  "rgroup rgroup-label rgroup-fragment rgroup-attpoints any-atom extended-table create-monomer",
  "arom reaction-mapping-tools shapes images reaction-arrow-multitail",
].flatMap((names) => names.split(" "));

function connect(ketcher, bridge) {
  // An edit carries the number of the drawing it was made to, so that one which is overtaken by
  // a new drawing from the window can be told apart.
  let shownRevision = 0;
  let isLoading = false;
  let loads = Promise.resolve();

  async function load(revision, ket) {
    isLoading = true;
    try {
      ketcher.editor.zoom(1);
      await ketcher.setMolecule(ket);
    } finally {
      shownRevision = revision;
      isLoading = false;
    }
  }

  async function report() {
    const revision = shownRevision;
    bridge.report_change(revision, await ketcher.getKet());
  }

  const complain = (error) => bridge.report_error(String(error?.message ?? error));

  // setMolecule resolves even when it fails.
  ketcher.eventBus.on("FAILURE", () => isLoading && complain("it cannot show this reaction"));
  // The drawing is read at once: later, it may hold the preview of a template under the pointer.
  ketcher.editor.subscribe("change", () => {
    if (!isLoading) queueMicrotask(() => report().catch(complain));
  });
  bridge.drawing_sent.connect((revision, ket) => {
    loads = loads.then(() => load(revision, ket)).catch(complain);
  });
  bridge.report_ready();
}

new QWebChannel(qt.webChannelTransport, ({ objects: { bridge } }) => {
  const editor = createElement(Editor, {
    staticResourcesUrl: ".",
    structServiceProvider: new StandaloneStructServiceProvider(),
    disableMacromoleculesEditor: true,
    buttons: Object.fromEntries(HIDDEN_BUTTONS.map((name) => [name, { hidden: true }])),
    errorHandler: (message) => bridge.report_error(String(message)),
    onInit(ketcher) {
      window.ketcher = ketcher; // Parts of Ketcher look for it here.
      // With aromatic bonds, the hydrogen of an azole's NH would stay after the user replaced it.
      ketcher.setSettings({ "general.dearomatize-on-load": true });
      connect(ketcher, bridge);
    },
  });
  createRoot(document.getElementById("editor")).render(editor);
});
