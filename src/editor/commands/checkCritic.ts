import * as vscode from "vscode";
import { Problem } from "../../problem";
import { indented } from "../../reports/evaluationText";
import { scoreText } from "../../reports/scores";
import {
  CriticCheck,
  criticCallsGood,
  inputText,
  type CriticSettings,
  type Sample,
} from "../../tasks/evaluate/criticCheck";
import { rubricText } from "../../tasks/evaluate/draftTest";
import { readTask } from "../../tasks/settings/readSettings";
import { withReadyTask } from "../run/readyTask";
import type { Services } from "../services";
import { interviewing } from "../setup/interviewing";
import { ask, choose, required } from "../setup/questions";
import { goingOn } from "../views/goingOn";
import { lensText } from "../views/lens";
import { withProgress } from "../views/progress";
import { documentFor, replaceTexts, saveDocument, uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";

const TITLE = "The critic and you";
/** A quick pick covers the top of the tab. */
const BELOW_QUESTION = "\n".repeat(4);
const FLAT_ADVICE =
  "So it has not shown that it can tell better from worse. If some of these are better than others, try a stronger model for it.";

/** The user rates a few outputs, sees how often the critic agrees, and mends the rubric until it will do. */
export async function checkCritic(
  draft: SettingsDraft,
  name: string,
  services: Services,
  onward = "Done",
): Promise<void> {
  const critic = (): NamedCritic => criticOf(draft, name);
  const { settings } = critic();
  const check = await withReadyTask(draft, name, services, async ({ task, seed, surroundings }) =>
    goingOn(services, draft.folder, () =>
      withProgress("Running a few rows for you to rate", (signal) =>
        CriticCheck.start(task, settings, seed, surroundings, signal),
      ),
    ),
  );
  const { samples } = check;
  await interviewing(draft, uriInFolder(draft.folder, name), services, () => rate(samples, services));

  for (;;) {
    const { settings } = critic();
    const rated = samples.filter(({ isGood }) => isGood !== undefined);
    const agreed = rated.filter((sample) => sample.isGood === criticCallsGood(sample, settings));
    const scores = samples.flatMap(({ judgement }) => judgement?.score ?? []);
    const isFlat = scores.length > 1 && new Set(scores).size === 1;
    const agreement = `The critic agrees with you on ${agreed.length} of ${rated.length}${isFlat ? ", and scored them all alike" : ""}`;
    const opening = `${BELOW_QUESTION}${agreement}.${isFlat ? ` ${FLAT_ADVICE}` : ""}`;
    await services.reports.show(
      TITLE,
      [opening, ...samples.map((one) => comparedText(one, settings))].join("\n\n"),
    );
    const goOn = { label: onward, description: "with the rubric as it is", value: "on" } as const;
    const mends = [
      { label: "Have the model mend the rubric", description: "from your ratings", value: "mend" },
      { label: "Edit the rubric myself", value: "edit" },
    ] as const;
    const next = await choose<string>(
      agreement,
      agreed.length === rated.length ? [goOn, ...mends] : [...mends, goOn],
    );
    if (next === "on") return;
    await (next === "edit"
      ? editRubric(draft, critic())
      : goingOn(services, draft.folder, () => mendRubric(draft, critic(), check)));
    await goingOn(services, draft.folder, () =>
      withProgress("Judging the same outputs again", (signal) => check.judgeAgain(critic().settings, signal)),
    );
  }
}

async function rate(samples: readonly Sample[], { reports }: Services): Promise<void> {
  for (const [at, sample] of samples.entries()) {
    // The critic's view is held back, so that it can't sway the user's.
    await reports.show(TITLE, BELOW_QUESTION + sampleText(sample));
    sample.isGood = await choose(
      `Is this output good? (${at + 1} of ${samples.length})`,
      [
        { label: "Good", value: true },
        { label: "Bad", value: false },
        { label: "Can't say", value: undefined },
      ],
      lensText(sample.output),
    );
  }
}

interface NamedCritic {
  name: string;
  settings: CriticSettings;
}

function criticOf(draft: SettingsDraft, task: string): NamedCritic {
  for (const { name, settings } of readTask(draft.raw, task, process.env).evaluators)
    if (settings.type === "critic") return { name, settings };
  throw new Problem("input", `The task ${task} has no critic to check.`);
}

async function mendRubric(
  draft: SettingsDraft,
  { name, settings }: NamedCritic,
  check: CriticCheck,
): Promise<void> {
  const { rubric, model } = await withProgress("Mending the rubric", (signal) =>
    check.mendedRubric(settings, signal),
  );
  if (settings.rubricFile === undefined) {
    draft.set(["gepa.evaluators", name, "rubric"], rubric);
    return draft.save();
  }
  // As an edit in an open editor, which the user can undo.
  const document = await showRubric(draft, settings.rubricFile);
  await replaceTexts([[document, rubricText(rubric, model)]]);
  await saveDocument(document);
}

async function editRubric(draft: SettingsDraft, { name, settings }: NamedCritic): Promise<void> {
  if (settings.rubricFile === undefined) {
    const rubric = await ask("The rubric", {
      value: settings.rubric,
      validateInput: required("Enter a rubric."),
    });
    draft.set(["gepa.evaluators", name, "rubric"], rubric);
    return draft.save();
  }
  const document = await showRubric(draft, settings.rubricFile);
  if (
    !(await vscode.window.showWarningMessage(
      "Edit the rubric, and then check it on the same outputs.",
      "Check Again",
    ))
  )
    throw new vscode.CancellationError();
  await saveDocument(document);
}

async function showRubric({ folder }: SettingsDraft, file: string): Promise<vscode.TextDocument> {
  const document = await documentFor(uriInFolder(folder, file));
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.One, preview: false });
  return document;
}

function sampleText({ row, output }: Sample): string {
  return `Input\n${indented(inputText(row))}\nOutput\n${indented(output)}`;
}

function comparedText(sample: Sample, settings: CriticSettings): string {
  const word = (isGood: boolean | undefined): string =>
    isGood === undefined ? "no rating" : isGood ? "good" : "bad";
  const { judgement, isGood } = sample;
  const view = judgement
    ? `${word(criticCallsGood(sample, settings))} (${scoreText(judgement.score)}). ${judgement.feedback}`
    : "it gave no usable score.";
  return `${sampleText(sample)}\nYou: ${word(isGood)}\nThe critic: ${view}`;
}
