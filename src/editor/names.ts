export const COMMAND_NAMES = [
  "gepa.optimize",
  "gepa.shorten",
  "gepa.moveModel",
  "gepa.switchModel",
  "gepa.trySample",
  "gepa.openManual",
  "gepa.evaluate",
  "gepa.compare",
  "gepa.compareAgain",
  "gepa.confirmComparison",
  "gepa.dryRun",
  "gepa.checkCritic",
  "gepa.configureTask",
  "gepa.addExample",
  "gepa.addToTask",
  "gepa.showPrompt",
  "gepa.refreshPrompts",
  "gepa.freeze",
  "gepa.unfreeze",
  "gepa.scoreMix",
  "gepa.stop",
  "gepa.pause",
  "gepa.resume",
  "gepa.addBudget",
  "gepa.hint",
  "gepa.tryMyEdit",
  "gepa.replay",
  "gepa.clearReplies",
  "gepa.exportRun",
  "gepa.deleteRun",
  "gepa.showRun",
  "gepa.openRun",
  "gepa.reviewCandidate",
  "gepa.revealRow",
  "gepa.chooseModels",
  "gepa.setKey",
  "gepa.review.accept",
  "gepa.review.reject",
  "gepa.review.acceptAll",
  "gepa.review.rejectAll",
  "gepa.review.next",
  "gepa.review.previous",
  "gepa.review.explain",
  "gepa.review.useProposal",
  "gepa.review.nextHunk",
  "gepa.review.previousHunk",
  "gepa.review.undo",
  "gepa.review.redo",
  "gepa.review.save",
] as const;

export type CommandName = (typeof COMMAND_NAMES)[number];

export const TOOL_NAMES = ["gepa_evaluate", "gepa_compare", "gepa_optimize", "gepa_result"] as const;

export type ToolName = (typeof TOOL_NAMES)[number];

export const PANEL_TYPE = "gepa.run";
export const REVIEW_SCHEME = "gepa-review";
export const REPORT_SCHEME = "gepa-report";

/**
 * Only a language's default settings can force a diff to be inline, wrapped and with CodeLens.
 * So a preview gets a private language, which borrows the grammar of the real one.
 */
export const REVIEW_GRAMMARS: Readonly<Record<string, string | undefined>> = {
  plaintext: undefined,
  markdown: "text.html.markdown",
  python: "source.python",
  javascript: "source.js",
  typescript: "source.ts",
  json: "source.json",
  yaml: "source.yaml",
  go: "source.go",
  java: "source.java",
  csharp: "source.cs",
  rust: "source.rust",
  ruby: "source.ruby",
  php: "text.html.php",
  typescriptreact: "source.tsx",
  javascriptreact: "source.js.jsx",
  shellscript: "source.shell",
};

export function reviewLanguageOf(language: string): string {
  return `${REVIEW_SCHEME}-${language in REVIEW_GRAMMARS ? language : "plaintext"}`;
}

/** That of a text that was rewritten whole, whose settings put the old and the new side by side. */
export const REWRITE_LANGUAGE = `${REVIEW_SCHEME}-rewrite`;
