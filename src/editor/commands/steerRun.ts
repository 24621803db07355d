import * as vscode from "vscode";
import type { Steering } from "../../ledger/controls";
import { Problem } from "../../problem";
import { sameText } from "../../record/components";
import type { Limits } from "../../record/events";
import type { RunState } from "../../record/state";
import { Seed } from "../../tasks/build/seed";
import { RunTargets } from "../../tasks/run/runTargets";
import { steerSaved } from "../../tasks/run/steerSaved";
import type { Run } from "../run/runner";
import type { Services } from "../services";
import { ask, required } from "../setup/questions";
import { folderOf, readToScore } from "../workspace/documents";
import { SettingsDraft } from "../workspace/settingsDraft";

const LIMITS = {
  maxCalls: { unit: "evaluator calls", isWhole: true },
  maxCost: { unit: "US dollars", isWhole: false },
  maxIterations: { unit: "iterations", isWhole: true },
  maxMinutes: { unit: "minutes", isWhole: false },
} as const;

/** A run's limits, each raised by what the user says. */
export async function askLimits({ setup }: RunState): Promise<Limits> {
  const limits = { ...setup?.limits };
  for (const name of Object.keys(LIMITS) as (keyof typeof LIMITS)[]) {
    const [now, { unit, isWhole }] = [limits[name], LIMITS[name]];
    if (now === undefined) continue;
    const fits = (amount: number): boolean =>
      amount >= 0 && (isWhole ? Number.isSafeInteger(amount) : Number.isFinite(amount));
    const more = await ask(`How many more ${unit}?`, {
      value: String(now),
      prompt: `The limit is ${now} now.`,
      validateInput: (text) =>
        text.trim() !== "" && fits(Number(text))
          ? undefined
          : `Enter a ${isWhole ? "whole " : ""}number from 0 up.`,
    });
    // So that 1.1 and 0.6 make 1.7.
    limits[name] = Number((now + Number(more)).toPrecision(12));
  }
  return limits;
}

export async function addBudget(services: Services, runFolder?: string): Promise<void> {
  const { journal, state } = await runToSteer(services, runFolder);
  await steer(services, journal.folder, { type: "limited", limits: await askLimits(state) });
}

export async function giveHint(services: Services, runFolder?: string): Promise<void> {
  const { journal } = await runToSteer(services, runFolder);
  const hint = await ask("A hint for the reflection model", {
    prompt: "Every later proposal of this run is made with it.",
    placeHolder: "Lost property goes to the station team",
    validateInput: required("Enter a hint."),
  });
  await steer(services, journal.folder, { type: "hinted", hint });
}

/** Makes what the run's targets hold now, saved or not, a candidate. */
export async function tryOwnEdit(services: Services, runFolder?: string): Promise<void> {
  const [{ journal, state }, { keys }] = [await runToSteer(services, runFolder), services];
  const draft = new SettingsDraft(folderOf(vscode.Uri.file(journal.folder)), keys);
  const { all } = new RunTargets(journal.header, draft.raw, draft.folder.uri.fsPath);
  const { texts } = await Seed.load(all, (file) => readToScore(draft.folder, file));
  const known = [
    ...state.candidates.filter(({ origin }) => origin !== "trial").map(({ components }) => components),
    ...state.offers,
  ];
  if (known.some((components) => sameText(components, texts)))
    throw new Problem("input", "The run already has this text. Edit the prompt in its file first.");
  await steer(services, journal.folder, { type: "offered", components: texts });
}

async function runToSteer({ runner, library, panel }: Services, runFolder?: string): Promise<Run> {
  const folder = runFolder ?? (runner.latest?.isLive ? runner.latest : panel.run)?.journal.folder;
  return folder === undefined ? runner.live : library.open(folder);
}

/** The run is looked up again, since it may have paused or gone on while the user typed. */
async function steer({ library, panel }: Services, runFolder: string, event: Steering): Promise<void> {
  const run = await library.open(runFolder);
  if (!(run.isLive && run.controls ? run.controls.steer(event) : await steerSaved(run, event)))
    throw new Problem("input", "The search is over. When the run has ended, Resume goes on with it.");
  if (!run.isLive) await panel.open(runFolder);
}
