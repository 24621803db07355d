import { applyEdits, modify } from "jsonc-parser";
import { DEFAULT_CLAUDE_MODEL } from "../models/claudeCode";
import { keyInEnvironment, resolveModel } from "../models/providers";
import { Problem } from "../problem";
import { targetOf } from "../targets/target";
import { ONLY_COMPONENT } from "../tasks/build/seed";
import { outputCommandOf } from "../tasks/build/taskCommands";
import type { ModelAccess } from "../tasks/build/taskModels";
import { nameOfModel, renamed } from "../tasks/settings/modelSettings";
import {
  checked,
  defaultModels,
  readProviders,
  readTask,
  type RawSettings,
  type Task,
} from "../tasks/settings/readSettings";
import { taskSchema } from "../tasks/settings/schema";
import { parsedJson } from "../text/json";
import { evaluatorsFromFlags } from "./evaluatorsFromFlags";
import type { OptimizeFlags } from "./flags";
import { withFlagged } from "./settingFlags";

const SETTABLE = taskSchema.omit({ evaluator: true });
const CLAUDE_CODE = "claude-code/";

export function namedTask(
  { task }: OptimizeFlags,
  settings: RawSettings,
  env: NodeJS.ProcessEnv,
): Partial<Task> {
  return task === undefined ? defaultModels(settings, env) : readTask(settings, task, env);
}

/** A task with the flags laid over it. @param isScored false where no evaluator is needed */
export function taskFromFlags(flags: OptimizeFlags, named: Partial<Task>, isScored = true): Task {
  const limits = given(flags, ["maxCalls", "maxCost", "maxIterations"]);
  const namedLimits = typeof named.budget === "object" ? named.budget : {};
  const output = outputCommandOf({ outputCommand: flags.outputCommand ?? named.outputCommand });
  const task: Task = {
    ...withFlagged(named, flags),
    outputCommand: output && {
      ...output,
      ...given({ timeoutSeconds: flags.timeout, workspaceCopy: flags.workspaceCopy }),
    },
    targets:
      flags.seed === undefined
        ? (named.targets ?? {})
        : flags.seed === "-"
          ? {}
          : { [ONLY_COMPONENT]: targetOf(flags.seed) },
    evaluators: isScored ? evaluatorsFromFlags(flags, named.evaluators, output !== undefined) : [],
    columns: {
      ...named.columns,
      ...given({ input: flags.inputColumn, expected: flags.expectedColumn, weight: flags.weightColumn }),
    },
    variables: { ...named.variables, ...flags.variable },
    budget: flags.budget ?? (Object.keys(limits).length > 0 ? { ...namedLimits, ...limits } : named.budget),
    taskModel: renamed(named.taskModel, flags.taskModel),
    criticModel: renamed(named.criticModel, flags.criticModel),
    reflectionModel: renamed(named.reflectionModel, reflectionModelOf(flags)),
  };
  const set = withSettings(task, flags.set);
  const hasNoModel =
    (set.reflectionModel ?? nameOfModel(set.taskModel) ?? set.criticModel ?? flags.baseUrl) === undefined;
  return hasNoModel ? { ...set, reflectionModel: CLAUDE_CODE + DEFAULT_CLAUDE_MODEL } : set;
}

/** A value is text where the setting takes text, and else JSON. */
function withSettings(task: Task, pairs: Record<string, string> | undefined): Task {
  if (!pairs) return task;
  const { name, targets, evaluators, ...rest } = task;
  let json = JSON.stringify(rest);
  for (const [key, text] of Object.entries(pairs)) {
    const path = key.split(".");
    const [top = ""] = path;
    const short = (JSON.parse(json) as Record<string, unknown>)[top];
    const edit = (at: string[], value: unknown): string => applyEdits(json, modify(json, at, value, {}));
    // A setting in its short form becomes an object first.
    if (path.length > 1 && typeof short === "string")
      json = edit([top], top.endsWith("Model") ? { name: short } : {});
    try {
      const asJson = edit(path, parsedJson(text) ?? text);
      const asText = edit(path, text);
      // A model's parameters take anything, so there `7` would pass for text.
      const mayBeText = path[1] !== "parameters" && !/^[[{]/.test(text);
      json = mayBeText && SETTABLE.safeParse(JSON.parse(asText)).success ? asText : asJson;
    } catch {
      throw new Problem("input", `--set.${key}: there is no such setting.`);
    }
  }
  const { target, targets: several, ...set } = checked(SETTABLE, JSON.parse(json), ["--set"]);
  const chosen = Object.entries(several ?? (target === undefined ? {} : { [ONLY_COMPONENT]: target }));
  const own = Object.fromEntries(chosen.map(([component, setting]) => [component, targetOf(setting)]));
  return { ...set, name, evaluators, targets: chosen.length > 0 ? own : targets };
}

/** With `--base-url`, names go to that endpoint as they are, and only a key that the flags name goes with them. */
export function modelLookupFromFlags(
  { baseUrl, apiKeyEnv }: Pick<OptimizeFlags, "baseUrl" | "apiKeyEnv">,
  settings: RawSettings,
  env: NodeJS.ProcessEnv,
): ModelAccess["lookUp"] {
  if (apiKeyEnv !== undefined && baseUrl === undefined)
    throw new Problem("input", "--api-key-env goes with --base-url.");
  return (name) => {
    const { provider, model } =
      baseUrl === undefined || name.startsWith(CLAUDE_CODE)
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

function reflectionModelOf({ engine, reflectionModel, baseUrl }: OptimizeFlags): string | undefined {
  if (engine === "claude")
    return reflectionModel?.startsWith(CLAUDE_CODE)
      ? reflectionModel
      : CLAUDE_CODE + (reflectionModel ?? DEFAULT_CLAUDE_MODEL);
  if (engine !== "openai" || reflectionModel === undefined) return reflectionModel;
  return baseUrl !== undefined || reflectionModel.includes("/")
    ? reflectionModel
    : `openai/${reflectionModel}`;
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
