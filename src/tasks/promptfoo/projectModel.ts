import type { Endpoint } from "../../models/client";
import type { Providers } from "../../models/providers";
import { Problem } from "../../problem";
import { nameOfModel, renamed } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import type { Cells, Project } from "./project";

/** Stands for an address that only the project names. */
const OWN_ADDRESS = "promptfoo/";

/**
 * A promptfoo project's task with its provider as the task model, unless it names a model itself.
 * @param providersOfUser gives undefined where every name goes to one endpoint as it is
 */
export async function withProjectModel<T extends { task: Task; surroundings: Surroundings }>(
  opened: T,
  providersOfUser: () => Providers | undefined,
): Promise<T> {
  const { task: given, surroundings } = opened;
  if (!given.promptfoo) return opened;
  // A variable of this name is ordinary data there.
  const task = { ...given, columns: { feedback: "none", ...given.columns } };
  const isOwn = nameOfModel(task.taskModel)?.startsWith(OWN_ADDRESS) === false;
  if (isOwn || task.outputCommand !== undefined) return { ...opened, task };

  const { cellsIn, chosenAmong, Project } = await import("./project");
  const { knownProviderOf, providersOf } = await import("./providers");
  const project = await Project.open(surroundings.folder, given.promptfoo.config);
  const all = await providersOf(project);
  const chosen = all.length > 0 ? chosenAmong(all, given.promptfoo.provider, "provider", project) : undefined;
  const known = chosen && knownProviderOf(chosen);
  if (!known)
    throw new Problem(
      "input",
      `${project.source.file}: ${chosen ? `the provider ${chosen.id} is not supported` : "it has no provider"}. To run its prompt on another model, name that with --task-model or the task's taskModel.`,
      { action: "editSetting", path: ["gepa.tasks", task.name ?? ""] },
    );
  const { model, api } = known;
  const settings = api ? { ...(typeof task.taskModel === "object" && task.taskModel), api } : task.taskModel;
  const named = (name: string): Task => ({ ...task, taskModel: renamed(settings, name) });
  const providers = providersOfUser();
  if (!providers) return { ...opened, task: named(model) };

  const config = cellsIn(chosen.options.config);
  const address = addressIn(config, project);
  const isThere = (url: string): boolean =>
    url.replace(/\/+$/, "") === address || url === `${address ?? ""}/v1`;
  const provider =
    address === undefined
      ? known.provider
      : [...providers.values()].find(({ baseUrl }) => isThere(baseUrl))?.name;
  if (address === undefined || provider !== undefined)
    return { ...opened, task: named(`${provider ?? ""}/${model}`) };

  const endpoint = endpointAt(address, config, project);
  const { models, approve } = surroundings;
  const lookUp: typeof models.lookUp = async (name) => {
    if (name !== OWN_ADDRESS + model) return models.lookUp(name);
    await approve?.({ kind: "address", subject: address });
    return { endpoint, model };
  };
  return {
    ...opened,
    task: named(OWN_ADDRESS + model),
    surroundings: { ...surroundings, models: { ...models, lookUp } },
  };
}

function addressIn({ apiHost, apiBaseUrl }: Cells, project: Project): string | undefined {
  const address = typeof apiHost === "string" ? `https://${apiHost}/v1` : apiBaseUrl;
  if (address === undefined || address === null) return undefined;
  if (typeof address === "string" && /^https?:\/\/[^{]+$/.test(address) && URL.canParse(address))
    return address.replace(/\/+$/, "");
  throw project.refusal(
    `the provider's address ${JSON.stringify(address)} is no plain URL. Give it with --base-url, or name one of your providers in the task's taskModel.`,
  );
}

/** A workspace can't send one of the user's keys anywhere new, so only a key that it writes out goes there. */
function endpointAt(baseUrl: string, { apiKey, apiKeyEnvar }: Cells, project: Project): Endpoint {
  const key = typeof apiKey === "string" ? apiKey : undefined;
  if (key?.includes("{{") ?? apiKeyEnvar !== undefined)
    throw project.refusal(
      `a project can't choose where a key of yours is sent. Add ${baseUrl} to gepa.providers in your user settings, or give --base-url and --api-key-env.`,
    );
  return { provider: { name: baseUrl, baseUrl }, key };
}
