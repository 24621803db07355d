import { existsSync } from "node:fs";
import { Problem } from "../problem";
import { evaluatorSchema, type EvaluatorSettings } from "../tasks/settings/evaluatorSettings";
import { checked, type WeightedEvaluator } from "../tasks/settings/readSettings";
import { isRecord, parsedJson } from "../text/json";
import type { OptimizeFlags } from "./flags";

/** Those that the flags give, else the named task's, else the checks that the rows bring. */
export function evaluatorsFromFlags(
  flags: OptimizeFlags,
  named: readonly WeightedEvaluator[] = [],
  hasOutputCommand = false,
): WeightedEvaluator[] {
  const given = givenIn(flags);
  const ofRows =
    flags.dataset === undefined ? [] : [{ name: "checks", weight: 1, settings: { type: "checks" } as const }];
  const evaluators = [given, named, ofRows].find(({ length }) => length > 0);
  if (!evaluators)
    throw new Problem(
      "input",
      "Say how to score a candidate: give --evaluator, --scorer, --critic or --task.",
    );

  const has = (...types: string[]): boolean =>
    evaluators.some(({ settings }) => types.includes(settings.type));
  if (flags.timeout !== undefined && !has("command", "speed", "worker", "http") && !hasOutputCommand)
    throw new Problem(
      "input",
      "--timeout goes with an evaluator command, a worker, a service or an output command.",
    );
  if (flags.workspaceCopy && !has("command", "speed") && !hasOutputCommand)
    throw new Problem("input", "--workspace-copy goes with an evaluator command or an output command.");
  const names = evaluators.map(({ name }) => name);
  for (const [name, weight] of Object.entries(flags.weight ?? {}))
    if (!names.includes(name) || !(Number(weight) > 0 && Number.isFinite(Number(weight))))
      throw new Problem("input", `--weight takes one of ${names.join(", ")}, and a number above 0.`);
  return evaluators.map(({ name, weight, settings }) => ({
    name,
    weight: Number(flags.weight?.[name] ?? weight),
    settings: adjusted(settings, flags),
  }));
}

function givenIn({
  evaluator,
  scorer,
  critic,
  speed,
  worker,
  http,
  evaluatorJson = [],
}: OptimizeFlags): WeightedEvaluator[] {
  const checks = scorer?.map((text) => (text.startsWith("{") ? parsedJson(text) : { type: text }));
  const all: [flag: string, settings: unknown][] = [
    ["--evaluator", evaluator === undefined ? undefined : { type: "command", command: evaluator }],
    ["--scorer", checks && { type: "checks", checks }],
    [
      "--critic",
      critic === undefined
        ? undefined
        : {
            type: "critic",
            [existsSync(critic) || /^\S+\.\w{1,4}$/.test(critic) ? "rubricFile" : "rubric"]: critic,
          },
    ],
    ["--speed", speed === undefined ? undefined : { type: "speed", command: speed }],
    ["--worker", worker === undefined ? undefined : { type: "worker", command: worker }],
    ["--http", http && { type: "http", url: http }],
    ...evaluatorJson.map((json): [string, unknown] => ["--evaluator-json", json]),
  ];
  const seen: string[] = [];
  return all.flatMap(([flag, json]) => {
    if (json === undefined) return [];
    const settings = checked(evaluatorSchema, isRecord(json) ? json : {}, [flag]);
    const earlier = seen.filter((type) => type === settings.type).length;
    seen.push(settings.type);
    return { name: earlier > 0 ? `${settings.type}-${earlier + 1}` : settings.type, weight: 1, settings };
  });
}

function adjusted(settings: EvaluatorSettings, flags: OptimizeFlags): EvaluatorSettings {
  const { timeout, workspaceCopy, withoutAssertion } = flags;
  if (settings.type === "critic") return settings;
  if (settings.type === "checks")
    return withoutAssertion
      ? { ...settings, withoutAssertions: [...(settings.withoutAssertions ?? []), ...withoutAssertion] }
      : settings;
  return {
    ...settings,
    ...(timeout && { timeoutSeconds: timeout }),
    ...(workspaceCopy && settings.type === "command" && { workspaceCopy }),
  };
}
