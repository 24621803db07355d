import type { Iteration, RunState } from "../record/state";
import { capitalized } from "../text/figures";

/** What the editor calls a candidate. The command line and the journal have its id, such as c3. */
export function versionName({ setup }: Pick<RunState, "setup">, id: string): string {
  const number = /^c(\d+)$/.exec(id)?.[1];
  if (number === undefined) return "your prompt";
  const own = setup?.drafted.length ? "the first draft" : "your prompt";
  return setup?.comparison?.names[Number(number)] ?? (number === "0" ? own : `version ${number}`);
}

/** Why an iteration ended as it did. The reason for a skip may quote a user's text, so it stays as it is. */
export function rulingText(state: RunState, iteration: Iteration | undefined): string | undefined {
  const { result, reason } = iteration ?? {};
  if (result === "skipped" || reason === undefined) return reason;
  return capitalized(reason.replaceAll(/\bc\d+\b/g, (id) => versionName(state, id)));
}
