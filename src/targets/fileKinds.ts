// Activation loads this file, so it imports nothing.

const PROMPT_FILE =
  /(?:^|\/)(?:SKILL|AGENTS|CLAUDE|copilot-instructions)\.md$|\.(?:instructions\.md|prompt\.md|prompty|prompt\.ya?ml)$/i;

/** Files that hold a prompt by convention. */
export function isPromptFile(file: string): boolean {
  return PROMPT_FILE.test(file);
}

export function isMarkdown(file: string): boolean {
  return /\.(?:mdc?|markdown|prompty)$/i.test(file);
}

export function isProse(file: string): boolean {
  return isMarkdown(file) || /\.(?:txt|prompt|j2|jinja2?|mustache|hbs|tmpl)$/i.test(file);
}

export function extensionOf(file: string): string {
  return /\.([^./\\]+)$/.exec(file)?.[1]?.toLowerCase() ?? "";
}
