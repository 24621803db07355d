import type { Message } from "../../models/chatModel";
import { dedenterAfter } from "../../requests/dedent";
import { withMarksSingle } from "../../targets/marks";
import type { SeedComponent } from "./seed";

// What a program does to its strings before it sends them, done for checks.

const ROLES: Record<string, Message["role"] | undefined> = {
  system: "system",
  developer: "developer",
  user: "user",
  human: "user",
  assistant: "assistant",
  ai: "assistant",
  model: "assistant",
};

/** The program would fill an interpolation, so a column or a variable must. Each becomes a placeholder. */
export function sentTextOf({ codeBefore = "", marks, interpolations }: SeedComponent, text: string): string {
  const dedented = dedenterAfter(codeBefore)(text);
  const single = marks ? withMarksSingle(marks, dedented) : dedented;
  return filledOnes(interpolations).reduce(
    (filled, written) => filled.replaceAll(written, `{{${nameOf(written)}}}`),
    single,
  );
}

/** Each interpolation as the file has it, by the name that fills it. */
export function expressionsOf(prompts: readonly SeedComponent[]): Map<string, string> {
  const all = prompts.flatMap(({ interpolations }) => filledOnes(interpolations));
  return new Map(all.map((written) => [nameOf(written), written]));
}

/** Undefined unless they are several messages of one file. */
export function rolesOf(prompts: readonly SeedComponent[]): Message["role"][] | undefined {
  const file = prompts[0]?.target?.file;
  const roles = prompts.flatMap(({ role = "", target }) => (target?.file === file && ROLES[role]) || []);
  return roles.length > 1 && roles.length === prompts.length ? roles : undefined;
}

/** Python's `\N{…}` is kept like an interpolation, and is none. */
function filledOnes(interpolations: readonly string[]): string[] {
  return [...new Set(interpolations)].filter((written) => !written.startsWith("\\"));
}

/** `{user.name!r}` takes `user.name`. */
function nameOf(written: string): string {
  const expression = written.replace(/^\$?\{\s*|\s*(?:![rsa])?(?::[^:?]*)?\}$/g, "");
  return expression.replace(/[^\p{L}\p{N}_.]+/gu, "_").replace(/^[^\p{L}]+|_+$/gu, "") || "value";
}
