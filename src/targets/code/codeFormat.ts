import { fileURLToPath } from "node:url";
import treeSitter, { type Tree } from "@vscode/tree-sitter-wasm";
import type { Format } from "../outline";
import { codeOutline } from "./codeOutline";
import { csharp } from "./csharp";
import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import type grammars from "./grammars.json";
import { kotlin } from "./kotlin";
import type { Language } from "./language";
import { php } from "./php";
import { python } from "./python";
import { ruby } from "./ruby";
import { rust } from "./rust";

export type Grammar = keyof typeof grammars;

/** Set by the build, which copies the grammars next to the bundle. */
declare const BUNDLED_GRAMMARS: string | undefined;

const LANGUAGES: Record<Grammar, Language> = {
  python,
  javascript,
  go,
  java,
  rust,
  ruby,
  php,
  kotlin,
  typescript: javascript,
  tsx: javascript,
  "c-sharp": csharp,
};

function pathOf(file: string): string {
  const installed = file.includes("kotlin")
    ? "@tree-sitter-grammars/tree-sitter-kotlin"
    : "@vscode/tree-sitter-wasm/wasm";
  const folder =
    typeof BUNDLED_GRAMMARS === "string" ? BUNDLED_GRAMMARS : `../../../node_modules/${installed}/`;
  return fileURLToPath(new URL(folder + file, import.meta.url));
}

let started: Promise<void> | undefined;

export async function codeFormat(grammar: Grammar): Promise<Format> {
  await (started ??= treeSitter.Parser.init({ locateFile: pathOf }));
  const parser = new treeSitter.Parser();
  parser.setLanguage(await treeSitter.Language.load(pathOf(`tree-sitter-${grammar}.wasm`)));
  let tree: Tree | null = null;
  return (source) => {
    // A tree lives in WebAssembly's memory, which no collector frees.
    tree?.delete();
    tree = parser.parse(source);
    if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
    return codeOutline(LANGUAGES[grammar], tree.rootNode, source);
  };
}
