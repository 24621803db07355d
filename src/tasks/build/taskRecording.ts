import { readFile } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { parse } from "dotenv";
import { SCRIPT, scriptsIn } from "../../evaluators/commandWords";
import { Tracer } from "../../evaluators/programs/tracer";
import { priceOf } from "../../models/prices";
import { Problem, problemInSetting } from "../../problem";
import type { RecorderOptions } from "../../recording/recorder";
import type { Sdk } from "../../recording/upstream";
import { nameOfModel } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import type { Seed } from "./seed";
import { outputCommandOf } from "./taskCommands";
import { isRecorded } from "./taskCopies";

const ADDRESSES: Record<Sdk, { variables: string[]; usual: string }> = {
  openai: { variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"], usual: "https://api.openai.com/v1" },
  anthropic: { variables: ["ANTHROPIC_BASE_URL"], usual: "https://api.anthropic.com" },
};

/** Undefined unless the task asks for its program's model calls to be recorded. */
export async function recordingOf(
  task: Task,
  surroundings: Surroundings,
): Promise<RecorderOptions | undefined> {
  if (!isRecorded(task)) return undefined;
  const { folder, env, models } = surroundings;
  const output = outputCommandOf(task);
  const commands = output
    ? "command" in output
      ? [output.command]
      : []
    : task.evaluators.flatMap(({ settings }) =>
        settings.type === "command" || settings.type === "worker" ? settings.command : [],
      );
  if (commands.length === 0)
    throw problemInSetting(
      ["gepa.tasks", task.name ?? "", task.record ? "record" : "swapModel"],
      "only a program that GEPA starts can be recorded: an output command, a command or a worker.",
    );

  // Our variable would hide an address in the program's own `.env`, and its key would then go to another provider.
  const places = [...commands.flatMap(scriptsIn).map((script) => dirname(script)), "."];
  const files = places.flatMap((place) => [".env.local", ".env"].map((name) => resolve(folder, place, name)));
  const sources = [env, ...(await Promise.all(files.map((file) => readFile(file).then(parse, () => ({})))))];
  const addressOf = (sdk: Sdk): string => {
    const { variables, usual } = ADDRESSES[sdk];
    const set = sources.flatMap((one: NodeJS.ProcessEnv) =>
      variables.flatMap((name) => one[name]?.trim() || []),
    );
    const [address = usual] = set;
    if (!/^https?:/.test(address) || !URL.canParse(address))
      throw new Problem(
        "input",
        `${variables.join(" or ")} is no http or https address, so the program's calls can't be passed on.`,
      );
    return address;
  };
  const addresses = { openai: addressOf("openai"), anthropic: addressOf("anthropic") };
  const prices = new Map<string, ReturnType<RecorderOptions["priceOf"]>>();
  const priceAt: RecorderOptions["priceOf"] = async (sdk, model) => {
    const known = await models.lookUp(`${sdk}/${model}`).catch(() => undefined);
    const { provider } = known?.endpoint ?? {};
    return priceOf(provider?.name === sdk ? provider : { name: sdk, baseUrl: "", priceList: sdk }, model);
  };
  return {
    env,
    addresses,
    priceOf: (sdk, model) => {
      const price = prices.get(`${sdk}/${model}`) ?? priceAt(sdk, model);
      prices.set(`${sdk}/${model}`, price);
      return price;
    },
    swap: task.swapModel ? await swapOf(task, surroundings) : undefined,
  };
}

export function tracerOf({ components }: Seed): Tracer {
  const untraceable = components.filter(({ target, isEncoded }) => {
    const isData = /^\.(?:jsonc?|ya?ml|toml)$/i.test(extname(target?.file ?? ""));
    return (
      target && (target.outputSchema || target.ranges || (!isEncoded && (isData || SCRIPT.test(target.file))))
    );
  });
  return new Tracer(untraceable.map(({ name }) => name));
}

async function swapOf({ taskModel }: Task, { models }: Surroundings): Promise<RecorderOptions["swap"]> {
  const name = nameOfModel(taskModel);
  const refusal = (cause: string): Problem =>
    new Problem("input", `swapModel sends the program's calls to the task model, ${cause}`, {
      action: "chooseModels",
    });
  if (name === undefined) throw refusal("and none is set. Name one in gepa.taskModel, or with --task-model.");
  const { endpoint, model } = await models.lookUp(name);
  if (endpoint.provider.kind) throw refusal(`and ${name} has no address to send them to. Choose another.`);
  const price = await priceOf(endpoint.provider, model);
  return { ...(typeof taskModel === "object" && taskModel), endpoint, model, price };
}
