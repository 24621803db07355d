import { existsSync, readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { followProxyVariables } from "../../src/cli/proxy";
import { userSettingsPath } from "../../src/cli/userSettings";
import { newestModelsAt } from "../../src/models/offered";
import { keyInEnvironment, providersFrom, resolveModel } from "../../src/models/providers";
import { findChatModels } from "./ollama";

export interface Provider {
  /** Models for a run in the terminal, where nobody is asked. Absent when the user has named their own. */
  readonly suggested?: { readonly task: string; readonly reflection: string };
}

/** Flags after which a local model would go unused. */
const MODEL_FLAG = /^(--base-url|--reflection-model|--help|-h)(=|$)/;
const namingAModel = z.object({ "gepa.reflectionModel": z.string().min(1) });

/** What the user already has to run models with, if anything. */
export async function findProvider(
  env: NodeJS.ProcessEnv,
  args: readonly string[],
  isHeadless = true,
): Promise<Provider | undefined> {
  if (env.GEPA_TASK_MODEL || env.GEPA_REFLECTION_MODEL) return {};
  if (args.some((arg) => MODEL_FLAG.test(arg)) || settingsNameAModel(env)) return {};
  if (env.OPENAI_API_KEY) return isHeadless ? { suggested: await modelsAtOpenAi(env) } : {};

  const [first] = await findChatModels(env.OLLAMA_HOST ?? "").catch(() => []);
  return first === undefined
    ? undefined
    : { suggested: { task: `ollama/${first}`, reflection: `ollama/${first}` } };
}

async function modelsAtOpenAi(env: NodeJS.ProcessEnv): Promise<Provider["suggested"]> {
  await followProxyVariables(env);
  const { provider } = resolveModel("openai/any", providersFrom({}, env));
  const endpoint = { provider, key: keyInEnvironment(provider, env) };
  const { strong, cheap } = await newestModelsAt(endpoint, new AbortController().signal);
  return { task: `openai/${cheap}`, reflection: `openai/${strong}` };
}

function settingsNameAModel(env: NodeJS.ProcessEnv): boolean {
  const path = userSettingsPath(env);
  return existsSync(path) && namingAModel.safeParse(parse(readFileSync(path, "utf8"))).success;
}
