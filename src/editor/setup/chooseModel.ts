import { listModels } from "../../models/listing";
import { keyInEnvironment, type Provider } from "../../models/providers";
import { Problem } from "../../problem";
import { originOf } from "../keys";
import type { SettingsDraft } from "../settingsDraft";
import { ask, choose, required, unusedName, type Choice } from "./questions";

export type ModelRole = "task" | "reflection";

const QUESTIONS = {
  task: ["Which model runs the prompt?", "The one that your program uses"],
  reflection: [
    "Which model reflects on the failures?",
    "It is called seldom, so take the strongest that you have",
  ],
} as const;

const LOCAL_TIMEOUT_MS = 1500;
const REMOTE_TIMEOUT_MS = 15_000;
const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation|transcribe|realtime|audio|image|sora/i;

type Pick = () => Promise<string> | string;

/** Asks for a model and puts it in the draft's settings. @param suggested a model to offer first */
export async function chooseModel(
  role: ModelRole,
  draft: SettingsDraft,
  suggested?: string,
): Promise<string> {
  const [question, hint] = QUESTIONS[role];
  const pick = await choose(question, offers(question, draft, suggested), hint);
  const name = await pick();
  draft.set([`gepa.${role}Model`], name);
  return name;
}

export function askKey(provider: Provider, complaint?: string): Promise<string> {
  const stored = `It is kept in VS Code's secret storage, and sent only to ${originOf(provider)}.`;
  return ask(`API key for ${provider.name}`, {
    password: true,
    prompt: complaint ? `${complaint} ${stored}` : stored,
  });
}

/** Only the local Ollama is asked unprompted. No other endpoint hears from us until the user picks it. */
async function offers(
  question: string,
  draft: SettingsDraft,
  suggested: string | undefined,
): Promise<Choice<Pick>[]> {
  const ollama = draft.providers.get("ollama");
  const running = ollama ? await chatModelsOf(ollama, draft, LOCAL_TIMEOUT_MS).catch(() => []) : [];
  const local = running.map((model) => `ollama/${model}`).filter((name) => name !== suggested);
  const providers = [...draft.providers.values()].filter(
    (provider) => provider !== ollama || running.length === 0,
  );
  return [
    ...(suggested ? [{ label: suggested, description: "the task model", value: () => suggested }] : []),
    ...local.map((name) => ({ label: name, description: "in your running Ollama, free", value: () => name })),
    ...(await Promise.all(
      providers.map(async (provider) => ({
        label: `${provider.name}…`,
        description: provider === ollama ? "no running model found" : await keyNote(provider, draft),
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

async function keyNote(provider: Provider, draft: SettingsDraft): Promise<string> {
  const { key } = await draft.endpointOf(provider);
  if (key === undefined) return provider.needsKey ? "asks for a key" : provider.baseUrl;
  return key === keyInEnvironment(provider, process.env)
    ? `with the key in ${provider.apiKeyVariable ?? ""}`
    : "with your stored key";
}

async function modelFrom(provider: Provider, question: string, draft: SettingsDraft): Promise<string> {
  if (provider.needsKey && !(await draft.endpointOf(provider)).key)
    draft.setKey(provider, await askKey(provider));
  const models = await chatModelsAskingForKey(provider, draft);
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
      prompt: `The model's name at ${provider.name}.`,
      validateInput: required("Name a model."),
    }));
  return `${provider.name}/${model}`;
}

async function chatModelsAskingForKey(provider: Provider, draft: SettingsDraft): Promise<string[]> {
  for (;;) {
    try {
      return await chatModelsOf(provider, draft, REMOTE_TIMEOUT_MS);
    } catch (error) {
      if (!(error instanceof Problem) || error.remedy?.action !== "setKey") throw error;
      const hadKey = (await draft.endpointOf(provider)).key !== undefined;
      draft.setKey(provider, await askKey(provider, hadKey ? "That key was refused." : undefined));
    }
  }
}

async function chatModelsOf(provider: Provider, draft: SettingsDraft, timeoutMs: number): Promise<string[]> {
  const models = await listModels(
    await draft.endpointOf(provider),
    `The provider ${provider.name}`,
    AbortSignal.timeout(timeoutMs),
  );
  return (models ?? []).filter((model) => !NOT_FOR_CHAT.test(model)).sort();
}

async function addProvider(draft: SettingsDraft): Promise<Provider> {
  const baseUrl = await ask("The endpoint's address", {
    prompt: "Its base URL, usually ending in /v1. It is saved in your user settings.",
    placeHolder: "http://localhost:8080/v1",
    validateInput: (text) =>
      /^https?:\/\//.test(text.trim()) && URL.canParse(text)
        ? undefined
        : "Enter a URL that starts with http:// or https://.",
  });
  const name = unusedName(new URL(baseUrl).hostname, draft.providers);
  draft.addProvider(name, { baseUrl });
  return { name, baseUrl };
}
