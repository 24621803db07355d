// docs/architecture.md says why each of these holds.
const rule = (name, from, to) => ({ name, severity: "error", from, to });
const FRONTS = "^src/(extension\\.ts|editor/|cli/|webview/)";

module.exports = {
  forbidden: [
    rule("no-cycles", {}, { circular: true }),
    rule(
      "engine-stands-alone",
      { path: "^src/engine/" },
      { pathNot: "^src/(engine/|record/|ledger/|text/|problem\\.ts)|^node_modules/(zod|p-queue|pure-rand)/" },
    ),
    rule(
      "only-tasks-know-the-search",
      { pathNot: "^src/(tasks|engine|reflection)/" },
      { path: "^src/(engine|reflection)/" },
    ),
    rule(
      "the-record-stands-alone",
      { path: "^src/record/" },
      { pathNot: "^src/(record/|text/)|^node_modules/zod/" },
    ),
    rule(
      "the-ledger-knows-only-the-record",
      { path: "^src/ledger/" },
      { path: "^src/(?!ledger/|record/|problem\\.ts)" },
    ),
    rule("only-fronts-know-reports", { pathNot: `${FRONTS}|^src/reports/` }, { path: "^src/reports/" }),
    rule("rows-know-no-evaluator", { path: "^src/datasets/" }, { path: "^src/evaluators/" }),
    rule(
      "text-parts-do-no-io",
      { path: "^src/(targets|requests|review|reflection|reports|text)/", pathNot: "/codeFormat\\.ts$" },
      { dependencyTypes: ["core"] },
    ),
    rule(
      "only-the-editor-knows-vscode",
      { pathNot: "^src/(extension\\.ts|editor/)" },
      { path: "(^|/)vscode($|/)" },
    ),
    rule("the-core-knows-no-front", { pathNot: FRONTS }, { path: FRONTS }),
    rule("the-cli-knows-no-editor", { path: "^src/cli/" }, { path: "^src/(editor|webview)/" }),
    rule("the-editor-knows-no-cli", { path: "^src/editor/" }, { path: "^src/cli/" }),
    rule("only-models-know-the-sdk", { pathNot: "^src/models/" }, { path: "^node_modules/openai/" }),
    rule(
      "the-page-imports-only-types",
      { path: "^src/webview/", pathNot: "protocol\\.ts$" },
      { path: "^src/(?!webview/)|protocol\\.ts$", dependencyTypesNot: ["type-only"] },
    ),
    rule(
      "activation-loads-nothing-heavy",
      { path: "^src/(extension|editor/names|targets/fileKinds)\\.ts$" },
      {
        pathNot: "(^|/)vscode($|/)|^src/(editor/names|targets/fileKinds)\\.ts$",
        dependencyTypesNot: ["type-only", "dynamic-import", "core"],
      },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
