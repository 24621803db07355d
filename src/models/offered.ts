import { Problem } from "../problem";
import type { Endpoint } from "./client";
import { listModels, offerOf, requireAddressAndKey } from "./listing";

/** OpenAI's main line, without its dated snapshots and its dearer or special variants. */
const MAIN_LINE = /^gpt-(\d+)(?:\.(\d+))?(-mini)?$/;

/** Models for a user who names none. They come from the endpoint's list, since any name is retired in time. */
export async function newestModelsAt(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<{ strong: string; cheap: string }> {
  const who = `The provider ${endpoint.provider.name}`;
  requireAddressAndKey(endpoint, who);
  const offered = await listModels(endpoint, who, signal);
  const newestFirst = (offered ?? [])
    .flatMap((name) => {
      const [, major, minor = 0, mini] = MAIN_LINE.exec(name) ?? [];
      return major ? { name, major: Number(major), minor: Number(minor), isMini: Boolean(mini) } : [];
    })
    .sort((one, other) => other.major - one.major || other.minor - one.minor);
  const strong =
    newestFirst.find(({ isMini }) => !isMini)?.name ?? (offered?.length === 1 ? offered[0] : undefined);
  if (strong) return { strong, cheap: newestFirst.find(({ isMini }) => isMini)?.name ?? strong };
  throw new Problem(
    "input",
    `${who} has no usual model, so name one with --reflection-model. ${offered ? offerOf(offered) : "It lists none."}`,
    { action: "chooseModels" },
  );
}
