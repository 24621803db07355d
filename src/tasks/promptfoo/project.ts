import { load } from "js-yaml";
import { DEFAULT_COLUMNS } from "../../datasets/columns";
import { openSource } from "../../datasets/openSource";
import { asTest } from "../../datasets/promptfoo";
import { References } from "../../datasets/references";
import type { Source } from "../../datasets/source";
import { messageOf, Problem, problemInFile } from "../../problem";
import type { Json } from "../../record/row";
import { isRecord } from "../../text/json";

export type Cells = Record<string, Json>;

const LINK = /^file:\/\//;
const DATA_FILE = /\.(?:json|ya?ml)$/i;
/** Each of these changes what is sent or how it is scored. */
const REFUSED = {
  config: ["extensions", "nunjucksFilters", "redteam"],
  test: ["provider", "providers", "prompts", "providerOutput", "assertScoringFunction"],
};
/** Any other option of a test is a setting of its request, or rewrites its variables. */
const TEST_OPTIONS = [
  ...["transform", "postprocess", "disableVarExpansion", "disableDefaultAsserts", "runSerially", "repeat"],
  "disableConversationVar",
];
const GRADER_OPTIONS = ["provider", "rubricPrompt", "factuality"];

/** A `promptfooconfig.yaml`. Its tests are read as a dataset's rows are. */
export class Project {
  private constructor(
    readonly source: Source,
    readonly config: Cells,
    /** All that have been read. */
    readonly files: ReadonlySet<string>,
  ) {}

  static async open(folder: string, file: string): Promise<Project> {
    const files = new Set<string>();
    const source = await openSource(folder, file, { warnings: [], files }, DEFAULT_COLUMNS);
    const project = new Project(source, cellsIn(dataIn(file, source.text)), files);
    for (const key of REFUSED.config.filter((key) => isSet(project.config[key])))
      throw project.refusal(`its ${key} can't be run here.`);
    project.checkVariables(project.config.env);
    return project;
  }

  refusal(cause: string): Problem {
    return problemInFile(this.source.file, undefined, cause);
  }

  /** An `env` block may move a provider or change its defaults. Keys are always the user's own. */
  checkVariables(env: Json | undefined): void {
    for (const name of Object.keys(cellsIn(env)).filter((name) => !name.endsWith("_KEY")))
      throw this.refusal(`its env sets ${name}, which is not read from there. Set it in your environment.`);
  }

  /** Throws if a test asks for what can't be done. Returns warnings. */
  async checkTests(): Promise<string[]> {
    const graders = new Set<string>();
    for (const { value, file = this.source.file, line } of await this.source.entries()) {
      const test = asTest(value);
      const options = Object.entries(cellsIn(test.options)).flatMap(([name, one]) =>
        one === "" ? [] : name,
      );
      const [refused] = [
        ...REFUSED.test.filter((key) => isSet(test[key])),
        ...options.filter((name) => ![...TEST_OPTIONS, ...GRADER_OPTIONS].includes(name)),
      ];
      if (refused !== undefined) throw problemInFile(file, line, `a test's own ${refused} is not supported.`);
      for (const name of options.filter((name) => GRADER_OPTIONS.includes(name))) graders.add(name);
    }
    return [...graders].map(
      (name) => `The tests' grading ${name} is not used: your critic model scores rubrics.`,
    );
  }

  /** With its `$ref`s resolved, and each `file://` link replaced by what the file holds. */
  async resolved(value: Json, isLink = (text: string) => DATA_FILE.test(text)): Promise<Json> {
    const rootOf = ({ file, text }: Source): Promise<Json> => Promise.resolve(dataIn(file, text));
    const entry = await new References(this.source, rootOf).resolve({ value, line: 1 }, this.source);
    const within = async (inner: Json, trail: readonly string[]): Promise<Json> => {
      if (typeof inner === "string" && LINK.test(inner) && isLink(inner)) {
        if (trail.includes(inner)) throw this.refusal(`${inner} leads back to itself.`);
        const held = (await this.linked(inner)).map(({ file, text }) => dataIn(file, text));
        return within(inner.includes("*") ? held.flat() : (held[0] ?? null), [...trail, inner]);
      }
      if (typeof inner !== "object" || inner === null) return inner;
      const members: [string, Json][] = [];
      for (const [key, member] of Object.entries(inner)) members.push([key, await within(member, trail)]);
      return Array.isArray(inner) ? members.map(([, member]) => member) : Object.fromEntries(members);
    };
    return within(entry.value, []);
  }

  linked(link: string): Promise<Source[]> {
    const line = this.source.text.split("\n").findIndex((one) => one.includes(link)) + 1;
    return this.source.linked(link.replace(LINK, ""), Math.max(1, line));
  }
}

/** With YAML's own reading of numbers, since a temperature of `1.0` is no text. */
export function dataIn(file: string, text: string): Json {
  try {
    return (load(text, { json: true }) ?? null) as Json;
  } catch (error) {
    throw problemInFile(file, undefined, `this is not valid YAML: ${messageOf(error).split("\n")[0] ?? ""}.`);
  }
}

export function cellsIn(value: Json | undefined): Cells {
  return isRecord(value) ? value : {};
}

function isSet(value: Json | undefined): boolean {
  return typeof value === "object" ? Object.keys(value ?? {}).length > 0 : value !== undefined;
}

/** A prompt or a provider. In promptfoo several are alternatives, and a task takes one. */
export interface Alternative {
  /** Its label, or its file or id, if no other has that. Else its number, from 1. */
  name: string;
  /** For a person to know it by. */
  summary: string;
}

export function withNames<T extends { label?: string }>(all: readonly T[]): (T & { name: string })[] {
  return all.map((one, at) => {
    const isOwn =
      all.filter(({ label }) => label === one.label).length === 1 && !/^\d*$/.test(one.label ?? "");
    return { ...one, name: (isOwn ? one.label : undefined) ?? String(at + 1) };
  });
}

/** By its name or its number. With none wanted, the only one. */
export function chosenAmong<T extends Alternative>(
  all: readonly T[],
  wanted: string | undefined,
  kind: "prompt" | "provider",
  project: Project,
): T {
  const only = all.length === 1 ? all[0] : undefined;
  const chosen =
    wanted === undefined ? only : (all.find(({ name }) => name === wanted) ?? all[Number(wanted) - 1]);
  if (chosen) return chosen;
  if (all.length === 0) throw project.refusal(`it has no ${kind}.`);
  const lines = all.map(({ name, summary }, at) => {
    const said = [name === String(at + 1) ? "" : name, summary === name ? "" : summary];
    return `\n  ${at + 1}. ${said.filter(Boolean).join(": ")}`;
  });
  const cause = wanted === undefined ? `has ${all.length} ${kind}s` : `has no ${kind} "${wanted}"`;
  throw new Problem(
    "input",
    `${project.source.file} ${cause}. Choose one by its number or name, with --${kind} or the task's promptfoo.${kind}:${lines.join("")}`,
    { action: "editSetting", path: ["gepa.tasks"] },
  );
}
