import * as vscode from "vscode";
import { Problem } from "../../problem";
import { placedInTask } from "../../tasks/settings/placedInTask";
import { lensText } from "../views/lens";
import type { ProblemReporter } from "../views/problemReporter";
import type { Keys } from "../workspace/keys";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { Interview } from "./interview";
import { choose, interviews } from "./questions";

export interface SetUpServices {
  keys: Keys;
  problems: ProblemReporter;
}

/** The answers of set-ups that did not end, by what they were for. They last as long as the window. */
const unfinished = new Map<string, Map<string, string>>();

/**
 * Runs steps that ask questions and fill a draft. Every question can go back, and after a fault the user can try
 * again or change any answer. Each pass starts from the draft as it was, so only what worked is left in it.
 * @param about the file or folder that the answers are for
 */
export async function interviewing<T>(
  draft: SettingsDraft,
  about: vscode.Uri,
  { problems }: Pick<SetUpServices, "problems">,
  steps: () => Promise<T>,
): Promise<T> {
  if (interviews.getStore()) return steps();
  const latest = unfinished.get(about.toString()) ?? new Map<string, string>();
  unfinished.set(about.toString(), latest);
  const [interview, restore] = [new Interview(latest), draft.checkpoint()];
  let savesBefore = draft.saves;

  const mend = async (error: unknown): Promise<void> => {
    if (!(error instanceof Problem)) throw error;
    const problem = placedInTask(error, draft.raw, draft.folder.uri.fsPath);
    if (interview.answered.length === 0 && !draft.hasChanges) throw problem;
    for (;;) {
      // Once a task is saved, the next pass finds it and asks none of these.
      const mayChange = (): boolean => interview.answered.length > 0 && draft.saves === savesBefore;
      const next = await problems.askHowToMend(problem, draft, mayChange);
      if (next === "again" || (await reopenOne(interview))) return;
    }
  };
  const result = await interview.conduct(() => {
    restore();
    savesBefore = draft.saves;
    return interviews.run(interview, steps);
  }, mend);
  unfinished.delete(about.toString());
  return result;
}

/** Resolves to false if the user picks none. */
async function reopenOne(interview: Interview): Promise<boolean> {
  const choices = interview.answered.toReversed().map((one) => ({
    label: lensText(one.title),
    description: one.isSecret ? "hidden" : lensText(one.answer),
    value: one,
  }));
  try {
    interview.reopen(await choose("Which answer do you want to change?", choices, "The others are kept"));
    return true;
  } catch (error) {
    if (error instanceof vscode.CancellationError) return false;
    throw error;
  }
}
