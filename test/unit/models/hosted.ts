import { providersFrom, resolveModel } from "../../../src/models/providers";
import { buildModel } from "../../../src/tasks/build/taskModels";
import { fakeContext } from "../../support/callContext";
import { useServers, type Received, type Response } from "../../support/server";

export const KEY = "made-up-key";
const PATHS = {
  openai: "/v1",
  anthropic: "/v1",
  gemini: "/v1beta/openai",
  openrouter: "/api/v1",
  azure: "",
  lmstudio: "/v1",
};

/** Gives a way to reach a built-in provider's model at a mock that lasts for one test. */
export function useProviders() {
  const serve = useServers();
  return async (fullName: string, respond: (request: Received) => Response) => {
    const { url, received } = await serve(respond);
    const [name] = fullName.split("/");
    const { provider, model } = resolveModel(
      fullName,
      providersFrom({ [name]: { baseUrl: url + PATHS[name] } }, {}),
    );
    const endpoint = { provider, key: KEY };
    const built = await buildModel("reflection", fullName, { lookUp: async () => ({ endpoint, model }) });
    return { ...built, endpoint, received, context: fakeContext() };
  };
}
