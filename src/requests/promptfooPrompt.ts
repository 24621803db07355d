import { load } from "js-yaml";
import { conversationIn } from "../datasets/conversation";
import type { Message } from "../models/chatModel";
import type { Json } from "../record/row";
import { parsedJson } from "../text/json";
import { NunjucksTemplate } from "./nunjucks/nunjucks";

type Vars = Readonly<Record<string, Json>>;

interface Variable {
  name: string;
  value: Json;
  /** Its own name, and those of the variables that went into it. */
  sources: string[];
}

/** promptfoo takes a text for no template at all if a tag opens and doesn't close on its line. */
const OPEN_TAG = /\{%[^%]*$|\{\{[^}]*$|\{#[^#]*$/m;
const RAW_BLOCK = /\{%\s*raw\s*%\}[^]*\{%\s*endraw\s*%\}/;
const YAML_MESSAGES = /^\s*- role:/;
const JSON_MESSAGES = /^\s*\[\s*\{[^]*["']role["'][^]*\]\s*$/;
/** How far one variable may lead to another. */
const DEEPEST_VARIABLE = 5;

/** A prompt as promptfoo fills it and sends it. Its methods throw a plain error where it can't be. */
export class PromptfooPrompt {
  readonly names: string[];
  private readonly filled: (vars: Vars) => string;

  constructor(private readonly raw: string) {
    // In JSON each string is filled by itself, so that a value needs no escapes.
    const json = parsedJson(raw) as Json | undefined;
    const template = json === undefined ? templateOf(raw) : new DataTemplate(json);
    this.names = template.names;
    this.filled = (vars) =>
      template instanceof DataTemplate
        ? JSON.stringify(template.render(vars), undefined, 2)
        : template.render(vars);
  }

  textFor(vars: Vars): string {
    return this.filled(varsOf(this.names.flatMap((name) => variableOf(name, vars, 0) ?? [])));
  }

  /** The variables that fill it, and those that fill them in turn. */
  namesSent(vars: Vars): string[] {
    return this.names.flatMap((name) => variableOf(name, vars, 0)?.sources ?? []);
  }

  messagesFor(vars: Vars): Message[] {
    const text = this.textFor(vars);
    const messages = messagesIn(text);
    if (!messages && (YAML_MESSAGES.test(this.raw) || JSON_MESSAGES.test(this.raw)))
      throw new Error("once it is filled, it is no valid list of messages");
    return messages ?? [{ role: "user", content: text }];
  }

  get unfilledMessages(): Message[] {
    return messagesIn(this.raw) ?? [{ role: "user", content: this.raw }];
  }
}

/** Data, each of whose strings is a template. */
export class DataTemplate {
  readonly names: string[];
  private readonly templates = new Map<string, NunjucksTemplate>();

  constructor(private readonly data: Json) {
    withStrings(data, (text) => (this.templates.set(text, new NunjucksTemplate(text)), text));
    this.names = [...new Set([...this.templates.values()].flatMap(({ names }) => names))];
  }

  render(vars: Vars): Json {
    return withStrings(this.data, (text) => this.templates.get(text)?.render(vars) ?? text);
  }
}

function withStrings(data: Json, change: (text: string) => string): Json {
  return JSON.parse(JSON.stringify(data), (_, value: unknown) =>
    typeof value === "string" ? change(value) : value,
  ) as Json;
}

function templateOf(text: string): Pick<NunjucksTemplate, "names" | "render"> {
  return OPEN_TAG.test(text) && !RAW_BLOCK.test(text)
    ? { names: [], render: () => text }
    : new NunjucksTemplate(text);
}

/** A variable loses its last line break, and may name others. Braces that no variable fills are its own text. */
function variableOf(name: string, vars: Vars, depth: number): Variable | undefined {
  const value = Object.hasOwn(vars, name) ? vars[name] : undefined;
  if (typeof value !== "string") return value === undefined ? undefined : { name, value, sources: [name] };
  const text = value.replace(/\n$/, "");
  const asWritten = { name, value: text, sources: [name] };
  if (depth === DEEPEST_VARIABLE || !/\{[{%#]/.test(text)) return asWritten;
  try {
    const template = templateOf(text);
    const others = template.names.flatMap((other) => variableOf(other, vars, depth + 1) ?? []);
    if (others.length < template.names.length) return asWritten;
    const sources = [name, ...others.flatMap((other) => other.sources)];
    return { name, value: template.render(varsOf(others)), sources };
  } catch {
    return asWritten;
  }
}

function varsOf(variables: readonly Variable[]): Vars {
  return Object.fromEntries(variables.map(({ name, value }) => [name, value]));
}

function messagesIn(text: string): Message[] | undefined {
  const { turns, answer } = conversationIn(YAML_MESSAGES.test(text) ? parsedYaml(text) : text) ?? {};
  return turns && [...turns, ...(answer ? [answer] : [])];
}

function parsedYaml(text: string): unknown {
  try {
    return load(text);
  } catch {
    return undefined;
  }
}
