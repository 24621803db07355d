import { rm } from "node:fs/promises";
import { build } from "esbuild";

await rm("dist", { recursive: true, force: true });

const common = { bundle: true, minify: true, keepNames: true, outdir: "dist", logLevel: "warning" };

await Promise.all([
  // Split into chunks, so that activation loads only the wiring and both fronts share the rest.
  build({
    ...common,
    entryPoints: { extension: "src/extension.ts", cli: "src/cli/main.ts" },
    platform: "node",
    target: "node20.19",
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: ["vscode"],
    // jsonc-parser's CommonJS build hides its imports from bundlers.
    mainFields: ["module", "main"],
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: {
      js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
    },
  }),
  build({ ...common, entryPoints: { panel: "src/webview/main.tsx" }, target: "es2023" }),
]);
