import type { Grammar } from "./code/codeFormat";
import grammars from "./code/grammars.json" with { type: "json" };
import { extensionOf, isMarkdown } from "./fileKinds";
import { rememberingLast, type Format } from "./outline";

/** A block between two lines of dashes at the top, whose first line with text is a key or a comment. */
const HEADER = /^(---[ \t]*\n(?=\s*(?:#|["']?[\w$-]+["']?:(?:\s|$)))(?:.*\n)*?)---[ \t]*(?:\n|$)/;

export const READABLE_KINDS =
  "Python, JavaScript, TypeScript, Go, Java, Kotlin, C#, Rust, Ruby, PHP, notebooks, YAML, JSON and TOML";

const yaml = async (): Promise<Format> => (await import("./data/yaml")).yamlOutline;
const json = async (): Promise<Format> => (await import("./data/json")).jsonOutline;

const LOADERS = new Map<string, () => Promise<Format>>([
  ...Object.entries(grammars).flatMap(([grammar, extensions]) => {
    const load = async (): Promise<Format> =>
      (await import("./code/codeFormat")).codeFormat(grammar as Grammar);
    return extensions.map((extension) => [extension, load] as const);
  }),
  ...Object.entries({ json, jsonc: json, yaml, yml: yaml }),
  ["ipynb", notebook],
  ["toml", async () => (await import("./data/toml")).tomlOutline],
]);

const loaded = new Map<() => Promise<Format>, Promise<Format>>();

export function hasFormat(file: string): boolean {
  return loaderOf(file) !== undefined;
}

/** Each parser and grammar loads when the first file needs it. */
export async function formatOf(file: string): Promise<Format | undefined> {
  const loader = loaderOf(file);
  if (loader && !loaded.has(loader)) loaded.set(loader, loader().then(rememberingLast));
  return loader && loaded.get(loader);
}

/** Where a Markdown file's text starts, below its YAML header. */
export function bodyStartOf(source: string): number {
  return HEADER.exec(source)?.[0].length ?? 0;
}

function loaderOf(file: string): (() => Promise<Format>) | undefined {
  return isMarkdown(file) ? header : LOADERS.get(extensionOf(file));
}

async function notebook(): Promise<Format> {
  const [{ codeFormat }, { notebookFormat }] = await Promise.all([
    import("./code/codeFormat"),
    import("./notebook/notebookFormat"),
  ]);
  return notebookFormat(await codeFormat("python"));
}

async function header(): Promise<Format> {
  const outlineOf = await yaml();
  return (source) => outlineOf(HEADER.exec(source)?.[1] ?? "");
}
