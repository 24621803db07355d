import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "out", ".cache", "**/.gepa"]),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error" } },
  {
    files: ["src/**/*.{ts,tsx}", "scripts/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": [
        "error",
        { ignoreArrowShorthand: true, ignoreVoidReturningFunctions: true },
      ],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ["test/**"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "CallExpression[callee.name='until'] CallExpression[arguments.length=1]:matches([callee.name='assert'], [callee.property.name='ok'])",
          message:
            "Give this a message. To make one up, Node parses the source, which under tsx can block the test's servers for seconds.",
        },
      ],
    },
  },
  {
    // Import rules can't see globals, and a run must repeat exactly from its random seed.
    files: ["src/engine/**", "src/record/**"],
    rules: {
      "no-restricted-globals": ["error", "Date", "performance", "process", "fetch", "setTimeout", "console"],
      "no-restricted-properties": ["error", { object: "Math", property: "random" }],
    },
  },
);
