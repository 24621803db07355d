import { isPromptFile, isPromptfooConfig, isProse } from "./fileKinds";
import type { StringValue, Use } from "./outline";

// What tells a prompt from the other strings of a project. All of it is by convention, so it only ever suggests.

export const NAMES_A_PROMPT =
  /prompt|instruct|persona(?!l)|backstory|preamble|rubric|guideline|^_?sys(?:tem)?(?:_?(?:message|msg|text|template|content))?$/i;
/** Words that a file with a prompt in it can hardly do without. Other files aren't parsed. */
export const MENTIONS_MODELS =
  /prompt|instruction|backstory|\bllm|openai|anthropic|claude|gemini|genai|ollama|bedrock|lang(?:chain|graph)|dspy|\bmcp\b|pydantic_ai|\bagents?\b|[@_]tool\b|\btools?["']?\s*[(=:]|["']ai["']|@ai-sdk|\brole\W{1,6}(?:system|user)|input_?schema|\bYou are\b/i;

const ADDRESSES_A_MODEL = /^\s*(?:You are|You're) (?:an?|the) |\bYour (?:task|job|goal) is\b|^\s*Act as /;
const SQL =
  /^\s*(?:select\s[^]*\sfrom\s+\S+\s*(?:$|;|where|join|order|group|limit|as\b)|insert into|update \S+ set|delete from|(?:create|drop|alter) (?:table|index|view|extension|database))/i;
const MARKUP = /^\s*<(?:!doctype|html|div|svg|script|style)\b/i;
/** Calls whose text is for a person. */
const FOR_PEOPLE =
  /(?:^|\.|::)(?:e?print\w*!?|puts|echo|input|question|confirm|alert|write\w*!?|log\w*|debug|info|warn\w*|error|exception|critical|fatal|panic!?|span|exit|assert\w*!?|add_argument|ArgumentParser|[Oo]ption|Argument|Prompt\.ask|getpass)$|^prompt$|^(?:console|window|log|logger|logging|st|click|typer)\.|(?:Error|Exception|Warning)$/;
const CALLS_A_MODEL =
  /(?:^|\.|->)(?:run(?:_sync|_stream\w*|_async)?|a?invoke|a?stream|ask|chat|complete|completion|generate\w*|predict|send_?message\w*)$|Prompt|instructions?$|preamble$|from_?(?:template|messages)$|^@?(?:Tool|P|SystemMessage|UserMessage|Description)$/i;
/** Where a `description` is read by a model. */
const DESCRIBES_FOR_A_MODEL = /tool|agent|function|schema|parameters|properties|Field$|^Task$|handoff/i;
const TEST_DATA = /^(?:tests?|cases|test_?data|examples|rows|fixtures|evals?)$/i;

/** A string of a word or two is as likely to be where the cursor happened to rest. */
export function isLikeAPrompt(text: string): boolean {
  return /\S\s+\S+\s+\S|[^]{40}/.test(text);
}

export function isToolsFile(file: string): boolean {
  return /(?:^|[/_])tools?(?:[/_.])/i.test(file);
}

export function isTestFile(file: string): boolean {
  return /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|__fixtures__|__snapshots__|fixtures|testdata|cassettes)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|(?:[._](?:test|spec)|[a-z]Tests?)\.\w+$/.test(
    file,
  );
}

/** Whether a whole file is a prompt, by its name or its folder's. */
export function isLikelyPromptFile(file: string): boolean {
  const isNamedSo =
    /(?:^|\/)(?:[^/]*prompts?\/|[^/]*prompt[^/]*$)|\.(?:cursor|windsurf|cline)rules$|\.mdc$|\.claude\/(?:agents|commands)\//i.test(
      file,
    );
  const isAboutThem = /(?:^|\/)(?:docs?\/|(?:readme|changelog|requirements)[^/]*$)/i.test(file);
  return isPromptFile(file) || isPromptfooConfig(file) || (isProse(file) && isNamedSo && !isAboutThem);
}

export function isLikelyPrompt(file: string, value: StringValue): boolean {
  const words = value.interpolations.reduce((text, written) => text.replaceAll(written, ""), value.text);
  // Scripts without spaces have a word in every character or two.
  const isProseLike = /\p{L}\S*\s+\S+\s+\S*\p{L}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Thai}]{6}/u.test(words);
  if (!isProseLike || SQL.test(words) || MARKUP.test(words)) return false;
  const uses = value.uses?.() ?? [];
  const [own] = uses;
  if (!own) return false;
  const [name = ""] = own.names;
  if (own.documentsTool !== undefined) return own.documentsTool || (isToolsFile(file) && /^[a-z]/.test(name));
  // The answer to a question may be named as a prompt is, and so may the question's own keyword.
  if (FOR_PEOPLE.test(own.calls[0] ?? "")) return false;
  if (own.names.slice(1).some((one) => TEST_DATA.test(one))) return false;
  const isDescription = /description$/i.test(name) || /\.describe$|^Annotated$/.test(own.calls[0] ?? "");
  if (isDescription)
    return (
      own.calls[0]?.endsWith(".describe") === true ||
      isToolsFile(file) ||
      [...own.names, ...own.calls].some((word) => DESCRIBES_FOR_A_MODEL.test(word))
    );
  const isPromptsFile =
    /prompt[^/]*$|(?:^|\/)prompts\//i.test(file) && own.calls.length === 0 && own.names.length > 0;
  return isPromptsFile || ADDRESSES_A_MODEL.test(words) || uses.some(reachesAModel);
}

function reachesAModel({ names, calls, role }: Use): boolean {
  const [name = "", outer = ""] = names;
  const [call = ""] = calls.filter((one) => !/dedent$|\.format$/.test(one));
  if (role !== undefined) return true;
  if (FOR_PEOPLE.test(call)) return false;
  return (
    NAMES_A_PROMPT.test(name) ||
    // A dictionary of prompts.
    (/(?:prompt|instruction)s$/i.test(outer) && calls.length === 0) ||
    (/^(?:goal|expected_output)$/.test(name) && names.length > 1) ||
    CALLS_A_MODEL.test(call)
  );
}
