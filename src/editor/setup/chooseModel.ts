import { Ledger } from "../../ledger/ledger";
import type { ModelRole } from "../../models/chatModel";
import { CLAUDE_MODELS } from "../../models/claudeCode";
import { isForChat, listModels } from "../../models/listing";
import { keyInEnvironment, resolveModel, type Provider } from "../../models/providers";
import { Problem } from "../../problem";
import { buildModel } from "../../tasks/build/taskModels";
import type { SettingPath } from "../../tasks/settings/readSettings";
import { unusedName } from "../../text/unusedName";
import { editorModels } from "../run/editorModel";
import { surroundingsOf } from "../run/surroundings";
import { withProgress } from "../views/progress";
import { originOf } from "../workspace/keys";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { ask, askUrl, choose, once, required, type Choice } from "./questions";

const QUESTIONS = {
  task: ["Which model runs the prompt?", "The one that your program uses"],
  critic: ["Which model is the critic?", "It is called once for each evaluation"],
  reflection: [
    "Which model reflects on the failures?",
    "It is called seldom, so take the strongest that you have",
  ],
} as const;

/** How long the question waits for an Ollama on another machine, which may never answer. */
const REMOTE_OLLAMA_SECONDS = 1.5;
const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])[:/]/;

type Pick = () => Promise<string> | string;

/**
 * Asks for a model, tries it, and puts it in the draft's settings.
 * @param suggested a model to offer first
 * @param setting where its name goes
 */
export async function chooseModel(
  role: ModelRole,
  draft: SettingsDraft,
  suggested?: string,
  setting: SettingPath = [`gepa.${role}Model`],
): Promise<string> {
  const name = await askModel(role, draft, QUESTIONS[role], suggested);
  draft.set(setting, name);
  return name;
}

/** Asks for a model, and tries it. */
export async function askModel(
  role: ModelRole,
  draft: SettingsDraft,
  [question, hint]: readonly [question: string, hint: string],
  suggested?: string,
): Promise<string> {
  const name = await (await choose(question, offers(role, question, draft, suggested), hint))();
  const { provider } = resolveModel(name, draft.providers);
  await askingForKey(provider, draft, ["test", name], () => testConnection(role, name, draft));
  return name;
}

/** One request of a few tokens, unless the provider's list has already shown that the model is there. */
async function testConnection(role: ModelRole, name: string, draft: SettingsDraft): Promise<void> {
  const model = await buildModel(role, { name, maxOutputTokens: 16 }, surroundingsOf(draft).models);
  await withProgress(`Trying ${name}`, async (signal, tell) => {
    await model.check(signal);
    if (resolveModel(name, draft.providers).provider.listsAllModels) return;
    // With no journal, since a set-up that is cancelled writes nothing.
    const { meter } = new Ledger({ limits: {}, signal, now: Date.now }).contextFor(0);
    const context = { iteration: 0, signal, meter, warn: tell };
    await model.chat.complete([{ role: "user", content: "Reply with OK." }], context);
  });
}

export function askKey(provider: Provider, complaint?: string): Promise<string> {
  const prompt = `It is kept in VS Code's secret storage, and sent only to ${originOf(provider)}.`;
  return ask(`API key for ${provider.name}`, { password: true, prompt }, complaint);
}

/** Only the local Ollama is asked unprompted. No other endpoint hears from us until the user picks it. */
async function offers(
  role: ModelRole,
  question: string,
  draft: SettingsDraft,
  suggested: string | undefined,
): Promise<Choice<Pick>[]> {
  const ollama = draft.providers.get("ollama");
  // On this machine one that isn't running refuses at once, so a slow answer only means that the machine is busy.
  const seconds = ollama && LOOPBACK.test(ollama.baseUrl) ? undefined : REMOTE_OLLAMA_SECONDS;
  const running = ollama ? await chatModelsOf(ollama, draft, seconds).catch(() => []) : [];
  const local = running.map((model) => `ollama/${model}`).filter((name) => name !== suggested);
  const providers = [...draft.providers.values()].filter(
    (provider) => provider !== ollama || running.length === 0,
  );
  return [
    ...(suggested ? [{ label: suggested, description: "the one just chosen", value: () => suggested }] : []),
    ...local.map((name) => ({ label: name, description: "in your running Ollama, free", value: () => name })),
    ...(await Promise.all(
      providers.map(async (provider) => ({
        label: `${provider.name}…`,
        description: provider === ollama ? "no running model found" : await noteOn(provider, role, draft),
        value: () => modelFrom(provider, question, draft),
      })),
    )),
    {
      label: "Another endpoint…",
      description: "any that is OpenAI-compatible",
      value: async () => modelFrom(await addProvider(draft), question, draft),
    },
  ];
}

async function noteOn(provider: Provider, role: ModelRole, draft: SettingsDraft): Promise<string> {
  if (provider.kind === "claude-code") return "the claude program on this machine";
  if (provider.kind === "editor")
    return `the editor's own models${role === "reflection" ? "" : "; slow, and their provider may restrict bulk use"}`;
  const { key } = await draft.endpointOf(provider);
  if (key === undefined) return provider.needsKey ? "asks for a key" : provider.baseUrl;
  return key === keyInEnvironment(provider, process.env)
    ? `with the key in ${provider.apiKeyVariable ?? ""}`
    : "with your stored key";
}

async function modelFrom(given: Provider, question: string, draft: SettingsDraft): Promise<string> {
  const provider = given.name === "azure" && given.baseUrl === "" ? await addAzure(draft) : given;
  if (provider.needsKey && !(await draft.endpointOf(provider)).key) await enterKey(provider, draft);
  const models = await askingForKey(provider, draft, ["list"], () => chatModelsOf(provider, draft));
  const typed = { label: "Type a name…", alwaysShow: true, value: undefined };
  const chosen = models.length
    ? await choose(
        question,
        [...models.map((model) => ({ label: model, value: model })), typed],
        `Models of ${provider.name}`,
      )
    : undefined;
  const model =
    chosen ??
    (await ask(question, {
      prompt: `The ${provider.name === "azure" ? "deployment" : "model"}'s name at ${provider.name}.`,
      validateInput: required("Name a model."),
    }));
  return `${provider.name}/${model}`;
}

/** Any request may be the first to need the key, since some endpoints list their models without one. */
async function askingForKey<T>(
  provider: Provider,
  draft: SettingsDraft,
  what: string[],
  request: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const { key } = await draft.endpointOf(provider);
    try {
      return await once([...what, provider.name, provider.baseUrl, key], request);
    } catch (error) {
      if (!(error instanceof Problem) || error.remedy?.action !== "setKey") throw error;
      await enterKey(provider, draft, key ? "That key was refused." : undefined);
    }
  }
}

/** An empty key would remove the stored one when the draft is saved. */
async function enterKey(provider: Provider, draft: SettingsDraft, complaint?: string): Promise<void> {
  let key = await askKey(provider, complaint);
  while (key === "") key = await askKey(provider, "Enter a key.");
  draft.setKey(provider, key);
}

async function chatModelsOf(provider: Provider, draft: SettingsDraft, seconds?: number): Promise<string[]> {
  if (provider.kind === "claude-code") return CLAUDE_MODELS;
  if (provider.kind === "editor") {
    const models = [...(await editorModels()).keys()];
    if (models.length === 0) throw new Problem("input", "No extension in this editor provides a model.");
    return models;
  }
  const [endpoint, who] = [await draft.endpointOf(provider), `The provider ${provider.name}`];
  const models = await listModels(endpoint, who, new AbortController().signal, seconds);
  return (models ?? []).filter(isForChat).sort();
}

async function addProvider(draft: SettingsDraft): Promise<Provider> {
  const prompt = "Its base URL, usually ending in /v1. It is saved in your user settings.";
  const baseUrl = await askUrl("The endpoint's address", prompt, "http://localhost:8080/v1");
  const name = unusedName(new URL(baseUrl).hostname, draft.providers);
  draft.addProvider(name, { baseUrl });
  return { name, baseUrl };
}

async function addAzure(draft: SettingsDraft): Promise<Provider> {
  const prompt = "As the portal shows it. It is saved in your user settings.";
  draft.addProvider("azure", {
    baseUrl: await askUrl("The Azure resource's address", prompt, "https://NAME.openai.azure.com"),
  });
  return resolveModel("azure/any", draft.providers).provider;
}
