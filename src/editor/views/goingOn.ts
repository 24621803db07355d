import * as vscode from "vscode";
import { Problem } from "../../problem";
import type { Services } from "../services";

/** Does one paid step of a longer command. After a fault, the error's button repeats only this step. */
export async function goingOn<T>(
  { problems }: Pick<Services, "problems">,
  folder: vscode.WorkspaceFolder,
  step: () => Thenable<T>,
): Promise<T> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof Problem) || error.kind !== "system") throw error;
      if (!(await problems.asksToGoOn(error, folder.uri))) throw new vscode.CancellationError();
    }
  }
}
