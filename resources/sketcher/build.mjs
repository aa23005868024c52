// Bundles the editor into dist/, which then needs neither node_modules nor a network.

import { build } from "esbuild";
import { copyFileSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";

const INDIGO = "node_modules/ketcher-standalone/dist/binaryWasmNoRender";

const indigoFile = (pattern) => readdirSync(INDIGO).find((name) => pattern.test(name));

function licenceOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)(\.|$)/i.test(file));
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, "utf8"));
  return [`=== ${name} ${version} (${license ?? "see its text"})`, ...texts].join("\n\n");
}

function licences(metafile) {
  const folders = Object.keys(metafile.inputs).map(
    (path) => path.match(/^(node_modules\/(@[^/]+\/)?[^/]+\/)+/)?.[0],
  );
  return [...new Set(folders.filter(Boolean))].sort().map(licenceOf).join("\n\n");
}

// Ketcher starts its macromolecule editor even when that is disabled, which doubles the wait.
const withoutMacromolecules = {
  name: "without-macromolecules",
  setup(bundler) {
    bundler.onLoad({ filter: /ketcher-react.dist.index\.modern-\w+\.js$/ }, () => ({
      contents: "export default () => null;",
    }));
  },
};

rmSync("dist", { recursive: true, force: true });

// Ketcher loads its worker, and the worker its wasm, by these very names.
const worker = indigoFile(/^indigoWorker-.*\.js$/);
const wasm = indigoFile(/norender.*\.wasm$/);

const { metafile } = await build({
  entryPoints: ["editor.js", `${INDIGO}/${worker}`],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  logLevel: "warning",
  plugins: [withoutMacromolecules],
  external: ["miew-react"], // the 3D viewer, whose button is hidden
  define: { global: "globalThis", "process.env.NODE_ENV": '"production"' },
  banner: { js: "globalThis.process ??= { env: {} };" },
});

copyFileSync(`${INDIGO}/${wasm}`, `dist/${wasm}`);
copyFileSync("index.html", "dist/index.html");
writeFileSync("dist/THIRD-PARTY.txt", licences(metafile));
