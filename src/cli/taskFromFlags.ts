import { keyInEnvironment, resolveModel } from "../models/providers";
import { Problem } from "../problem";
import { targetOf } from "../targets/target";
import { defaultModels, readProviders, readTask, type RawSettings, type Task } from "../tasks/readSettings";
import { ONLY_COMPONENT } from "../tasks/seed";
import type { EvaluatorSettings, ModelSettings } from "../tasks/settings";
import type { ModelAccess } from "../tasks/taskModels";
import type { OptimizeFlags } from "./flags";

const OPENAI_ENGINE_MODEL = "gpt-5";

/** The named task, if any, with the flags laid over it. */
export function taskFromFlags(flags: OptimizeFlags, settings: RawSettings, env: NodeJS.ProcessEnv): Task {
  const named: Partial<Task> =
    flags.task === undefined ? defaultModels(settings, env) : readTask(settings, flags.task, env);
  const limits = given(flags, ["maxCalls", "maxCost", "maxIterations"]);
  const namedLimits = typeof named.budget === "object" ? named.budget : {};
  return {
    ...named,
    ...given(flags, ["objective", "background", "dataset", "valset", "testset", "mode"]),
    ...given(flags, ["validator", "maxLength", "strategy", "randomSeed"]),
    targets:
      flags.seed === undefined
        ? (named.targets ?? {})
        : flags.seed === "-"
          ? {}
          : { [ONLY_COMPONENT]: targetOf(flags.seed) },
    evaluator: evaluatorOf(flags, named.evaluator),
    columns: { ...named.columns, ...given({ input: flags.inputColumn, expected: flags.expectedColumn }) },
    variables: { ...named.variables, ...flags.variable },
    budget: flags.budget ?? (Object.keys(limits).length > 0 ? { ...namedLimits, ...limits } : named.budget),
    stop: { ...named.stop, ...given(flags, ["maxMinutes", "targetScore", "patience", "minImprovement"]) },
    search: {
      ...named.search,
      ...given(flags, [
        "selector",
        "frontier",
        "components",
        "minibatchSize",
        "validationRows",
        "proposalsInFlight",
        "instructions",
      ]),
      ...Object.fromEntries(flags.without?.map((part) => [part, false]) ?? []),
    },
    taskModel: renamed(named.taskModel, flags.taskModel),
    reflectionModel: renamed(named.reflectionModel, reflectionModelOf(flags)),
  };
}

/** With `--base-url`, names go to that endpoint as they are, and only a key that the flags name goes with them. */
export function modelLookupFromFlags(
  { baseUrl, apiKeyEnv }: OptimizeFlags,
  settings: RawSettings,
  env: NodeJS.ProcessEnv,
): ModelAccess["lookUp"] {
  if (apiKeyEnv !== undefined && baseUrl === undefined)
    throw new Problem("input", "--api-key-env goes with --base-url.");
  return (name) => {
    const { provider, model } =
      baseUrl === undefined
        ? resolveModel(name, readProviders(settings, env))
        : {
            provider: {
              name: baseUrl,
              baseUrl,
              apiKeyVariable: apiKeyEnv,
              needsKey: apiKeyEnv !== undefined,
            },
            model: name,
          };
    return Promise.resolve({ endpoint: { provider, key: keyInEnvironment(provider, env) }, model });
  };
}

function evaluatorOf(flags: OptimizeFlags, named: EvaluatorSettings | undefined): EvaluatorSettings {
  let evaluator = named;
  if (flags.evaluator !== undefined) evaluator = { type: "command", command: flags.evaluator };
  if (flags.scorer !== undefined) evaluator = { type: "checks", checks: [{ type: flags.scorer }] };
  if (!evaluator)
    throw new Problem("input", "Say how to score a candidate: give --evaluator, --scorer or --task.");
  if (flags.timeout !== undefined && evaluator.type !== "command")
    throw new Problem("input", "--timeout goes with an evaluator command.");
  if (flags.workspaceCopy && evaluator.type !== "command")
    throw new Problem("input", "--workspace-copy goes with an evaluator command.");
  return {
    ...evaluator,
    ...given(flags, ["concurrency", "workspaceCopy"]),
    ...given({ timeoutSeconds: flags.timeout }),
  };
}

function reflectionModelOf({ engine, reflectionModel, baseUrl }: OptimizeFlags): string | undefined {
  if (engine === "claude")
    throw new Problem(
      "input",
      "This version can't reflect with Claude Code. Use --engine openai, or --reflection-model.",
    );
  if (engine !== "openai") return reflectionModel;
  const name = reflectionModel ?? OPENAI_ENGINE_MODEL;
  return baseUrl !== undefined || name.includes("/") ? name : `openai/${name}`;
}

function renamed(model: ModelSettings | undefined, name: string | undefined): ModelSettings | undefined {
  return name !== undefined && typeof model === "object" ? { ...model, name } : (name ?? model);
}

/** The values that are set, of all or of the named. */
function given<T extends object, Name extends keyof T>(
  values: T,
  names = Object.keys(values) as Name[],
): Partial<Pick<T, Name>> {
  return Object.fromEntries(
    names.flatMap((name) => (values[name] === undefined ? [] : [[name, values[name]]])),
  ) as Partial<Pick<T, Name>>;
}
