import { cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { writePages } from "./scripts/pages.js";

const outdir = process.argv[2] ?? "dist";
await rm(outdir, { recursive: true, force: true });

const common = {
  bundle: true,
  minify: true,
  keepNames: true,
  metafile: true,
  outdir,
  logLevel: "warning",
};

const forNode = {
  ...common,
  platform: "node",
  // jsonc-parser's CommonJS build hides its imports from bundlers.
  mainFields: ["module", "main"],
  define: { BUNDLED_GRAMMARS: '"../grammars/"' },
};

// CommonJS throughout: VS Code before 1.100, and some forks of later ones, give `vscode` only to require().
const forExtensionHost = {
  ...forNode,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  // The Node of the oldest VS Code in package.json's engines.
  target: "node20.9",
  external: ["vscode"],
};

const applicationApart = {
  name: "application-apart",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/editor\/application$/ }, () => ({
      path: "./editor/application.cjs",
      external: true,
    })),
};

const bundles = await Promise.all([
  // Activation loads only this.
  build({
    ...forExtensionHost,
    entryPoints: { extension: "src/extension.ts" },
    plugins: [applicationApart],
    supported: { "dynamic-import": false },
  }),
  // One file, in which what the source imports on first use is still evaluated on first use.
  build({
    ...forExtensionHost,
    entryPoints: { "editor/application": "src/editor/application.ts" },
    define: { ...forNode.define, "import.meta.url": "__bundleUrl" },
    banner: { js: '"use strict";const __bundleUrl=require("node:url").pathToFileURL(__filename).href;' },
  }),
  // Split into chunks, so that a command reads only the parts that it uses.
  build({
    ...forNode,
    entryPoints: { cli: "src/cli/main.ts" },
    target: "node20.19",
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    define: { ...forNode.define, __filename: "import.meta.filename" },
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  }),
  build({ ...common, entryPoints: { panel: "src/webview/main.tsx" }, target: "es2023" }),
]);

const KOTLIN = "node_modules/@tree-sitter-grammars/tree-sitter-kotlin";
const grammars = JSON.parse(await readFile("src/targets/code/grammars.json", "utf8"));
for (const file of ["tree-sitter", ...Object.keys(grammars).map((name) => `tree-sitter-${name}`)]) {
  const folder = file.endsWith("kotlin") ? KOTLIN : "node_modules/@vscode/tree-sitter-wasm/wasm";
  await cp(`${folder}/${file}.wasm`, `${outdir}/grammars/${file}.wasm`);
}

await writePages(outdir);

// The bundles copy their packages' code, and the packages' licences ask to go with it.
const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = await Promise.all([...packages, KOTLIN].sort().map(noticeOf));
await writeFile(`${outdir}/THIRD-PARTY-NOTICES.txt`, notices.join(`\n\n${"-".repeat(80)}\n\n`));

async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
