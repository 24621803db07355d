// Activation loads this file, so it imports nothing.

const PROMPT_FILE =
  /(?:^|\/)(?:SKILL|AGENTS|CLAUDE|copilot-instructions)\.md$|\.(?:instructions\.md|prompt\.md|prompty|prompt\.ya?ml)$/i;
const TEXT_FILE = /\.(?:te?xt|prompt|mdx|rst|adoc|asciidoc|org|(?:cursor|windsurf|cline)rules)$/i;
const TEMPLATE_FILE = /\.(?:j2|jinja2?|njk|liquid|twig|mustache|hbs|handlebars|tm?pl|gotmpl|template|poml)$/i;

/** Files that hold a prompt by convention. */
export function isPromptFile(file: string): boolean {
  return PROMPT_FILE.test(file);
}

/** GitHub's `.prompt.yml`, which also holds a model's name, test data and evaluators. */
export function isChatFile(file: string): boolean {
  return /\.prompt\.ya?ml$/i.test(file);
}

export function isPromptfooConfig(file: string): boolean {
  return /(?:^|\/)promptfooconfig[^/]*\.(?:ya?ml|json)$/i.test(file);
}

export function isMarkdown(file: string): boolean {
  return /\.(?:mdc?|markdown|prompty)$/i.test(file);
}

export function isProse(file: string): boolean {
  return isMarkdown(file) || TEXT_FILE.test(file) || TEMPLATE_FILE.test(file);
}

/** Whether the file is a prompt as it stands. Any other may be a program, which a rewrite as prose would break. */
export function isWholePrompt(file: string, source: string): boolean {
  // Of the files with no extension, a script starts with #!, and others are named like Makefile or BUILD.
  const name = file.slice(file.lastIndexOf("/") + 1);
  const isBareText = !/\.|file$|^(?:BUILD|WORKSPACE)$/.test(name) && !source.startsWith("#!");
  return isProse(file) || isPromptFile(file) || isBareText;
}

export function extensionOf(file: string): string {
  return /\.([^./\\]+)$/.exec(file)?.[1]?.toLowerCase() ?? "";
}
