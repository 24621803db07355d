import * as vscode from "vscode";
import { Problem } from "../../problem";
import { dryRunText, forecastText } from "../../reports/dryRunText";
import { evaluationSentence, evaluationText } from "../../reports/evaluationText";
import { dryRun } from "../../tasks/evaluate/dryRun";
import { evaluateTask, searchRowsOf, unfinishedEvaluation } from "../../tasks/evaluate/evaluateTask";
import type { CommandName } from "../names";
import { loadReadyTask, withReadyTask } from "../run/readyTask";
import type { Services } from "../services";
import { choose } from "../setup/questions";
import { asPlainText } from "../views/problemReporter";
import { withProgress } from "../views/progress";
import { uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";

/** "Evaluate": scores the current text. Resolves to the sentence that says how it did. */
export async function evaluatePrompt(
  draft: SettingsDraft,
  name: string,
  services: Services,
): Promise<string> {
  let loaded = await loadReadyTask(draft, name, services);
  const { length } = searchRowsOf(loaded.taskRows);
  let unfinished = await unfinishedEvaluation(loaded);
  const finish = {
    label: "Finish the last one",
    description: "makes only the missing calls",
    value: undefined,
  };
  const repeats = await choose<number | undefined>("How often should each row run?", [
    ...(unfinished ? [finish] : []),
    ...[1, 3, 5].map((times) => ({
      label: times === 1 ? "Once" : `${times} times`,
      description: `${times * length} calls${times > 1 ? "; shows the noise and the flaky rows" : ""}`,
      value: times,
    })),
  ]);
  if (repeats !== undefined) unfinished = undefined;
  for (;;) {
    const evaluation = await withProgress(`Evaluating ${name}`, (signal, tell) => {
      let done = 0;
      const onRow = (): void => tell(`${++done} of ${length} rows`);
      const onWarning = (message: string): void => tell(asPlainText(message));
      return evaluateTask(loaded, { repeats, unfinished, signal, onRow, onWarning });
    });
    const sentence = evaluationSentence(evaluation);
    const warnings = evaluation.warnings.map((warning) => `Warning: ${warning}`);
    await services.reports.show(
      `Evaluation of ${name}`,
      [sentence, ...warnings, evaluationText(evaluation)].join("\n\n"),
    );
    const { error } = evaluation;
    if (!(error instanceof Problem && (await services.problems.asksToGoOn(error, draft.folder.uri))))
      return sentence;
    // The key may be another now.
    loaded = await loadReadyTask(draft, name, services);
    unfinished = await unfinishedEvaluation(loaded);
  }
}

/** "Dry Run": shows three rows whole, and what a run would use. */
export async function dryRunPrompt(draft: SettingsDraft, name: string, services: Services): Promise<void> {
  const { tried, file } = await withReadyTask(
    draft,
    name,
    services,
    async ({ task, seed, surroundings }) => ({
      tried: await withProgress(`Trying ${name}`, (signal) => dryRun(task, seed, surroundings, signal)),
      file: Object.values(task.targets)[0]?.file ?? "",
    }),
  );
  await services.reports.show(`Dry run of ${name}`, dryRunText(tried));
  void vscode.window
    .showInformationMessage(forecastText(tried).replaceAll("\n", " "), "Start the Run")
    .then((pressed) => {
      const command: CommandName = "gepa.optimize";
      if (pressed) void vscode.commands.executeCommand(command, uriInFolder(draft.folder, file), name);
    });
}
