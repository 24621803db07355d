import * as vscode from "vscode";
import { messageOf, Problem } from "../../problem";
import type { CommandName } from "../names";
import { chooseFolder, uriInFolder } from "../workspace/documents";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { revealLine, revealSetting } from "../workspace/settingsFile";

const MESSAGE_LENGTH = 500;

interface Button extends vscode.MessageItem {
  press: () => unknown;
}

/** The fault that ended a run which had paid for something. Once it is mended, that run goes on. */
export class RunCutShort extends Problem {
  constructor(
    { kind, message, remedy, about }: Problem,
    readonly runFolder: string,
  ) {
    super(kind, message, remedy);
    this.about = about;
  }
}

/** Logs an error, and shows it in short with a button for the action that mends it. */
export class ProblemReporter {
  constructor(private readonly log: vscode.LogOutputChannel) {}

  /** Reports it, and resolves to whether the user chose to go on. */
  async asksToGoOn(problem: Problem, about: vscode.Uri): Promise<boolean> {
    let goesOn = false;
    await this.report(problem, about, undefined, () => (goesOn = true));
    return goesOn;
  }

  /**
   * Reports a fault of a set-up, and stays until the user says how to go on. Dismissing it cancels the set-up.
   * @param mayChange whether there is an answer to change
   */
  async askHowToMend(
    problem: Problem,
    draft: SettingsDraft,
    mayChange: () => boolean,
  ): Promise<"again" | "change"> {
    this.log.error(problem.message);
    const { uri } = draft.folder;
    const [again, change] = [{ title: "Try Again" }, { title: "Change an Answer" }];
    const remedy = buttonFor(problem, uri);
    // Models that are still only a draft are mended by changing an answer.
    const isAnswer = mayChange() && problem.remedy?.action === "chooseModels";
    for (;;) {
      const buttons = [...(remedy && !isAnswer ? [remedy] : []), ...(mayChange() ? [change] : []), again];
      const pressed = await vscode.window.showErrorMessage(shortened(problem.message), ...buttons);
      if (!pressed) throw new vscode.CancellationError();
      if (pressed !== remedy) return pressed === again ? "again" : "change";
      if (problem.remedy?.action === "editSetting") await draft.save();
      if ((await remedy.press()) === true) return "again";
    }
  }

  /**
   * @param about the file that the command was for
   * @param again repeats the command
   * @param goOn takes it up where it failed, with the same models
   */
  async report(
    error: unknown,
    about: vscode.Uri | undefined,
    again?: () => unknown,
    goOn = again,
  ): Promise<void> {
    if (error instanceof vscode.CancellationError) return;
    const problem = error instanceof Problem ? error : undefined;
    this.log.error(problem?.message ?? (error as Error));

    const message = messageOf(error);
    const buttons: Button[] = [];
    const resume = error instanceof RunCutShort ? resumeButton(error.runFolder) : undefined;
    const onward = resume ?? (goOn && { title: "Try Again", press: goOn });
    const remedy = problem && buttonFor(problem, about);
    const afterRemedy = problem?.remedy?.action === "setKey" ? onward?.press : again;
    if (remedy)
      buttons.push({ ...remedy, press: async () => (await remedy.press()) === true && afterRemedy?.() });
    // Starting again would pay for a paused run twice.
    if (onward && (resume ?? problem?.kind === "system") && problem?.remedy?.action !== "resume")
      buttons.push(onward);
    if (!problem || message.length > MESSAGE_LENGTH)
      buttons.push({ title: "Show Log", press: () => this.log.show() });
    try {
      const pressed = await vscode.window.showErrorMessage(shortened(message), ...buttons);
      await pressed?.press();
    } catch (failure) {
      await this.report(failure, about);
    }
  }
}

/** A notification turns `[text](command:…)` into a link, and a message may quote rows, models and settings. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (");
}

function shortened(message: string): string {
  return asPlainText(message.slice(0, MESSAGE_LENGTH));
}

function resumeButton(runFolder: string): Button {
  return {
    title: "Resume",
    press: () => vscode.commands.executeCommand("gepa.resume" satisfies CommandName, runFolder),
  };
}

/** Pressing it resolves to true if that has mended the fault, so that the work can be tried again. */
function buttonFor({ remedy, about: cause }: Problem, about: vscode.Uri | undefined): Button | undefined {
  const run = (command: CommandName, ...args: unknown[]): unknown =>
    vscode.commands.executeCommand(command, ...args);
  switch (remedy?.action) {
    case undefined:
      return undefined;
    case "editSetting":
    case "setVariable": {
      const [setting = "", name, ...rest] = "path" in remedy ? remedy.path : ["gepa.tasks", "", "variables"];
      const path = [setting, (setting === "gepa.tasks" && !name ? cause.task : name) ?? "", ...rest];
      return { title: "Open Settings", press: async () => revealSetting(await chooseFolder(about), path) };
    }
    case "openFile":
      return {
        title: "Open File",
        press: async () =>
          revealLine(uriInFolder(await chooseFolder(about), remedy.file), (remedy.line ?? 1) - 1),
      };
    case "setKey":
      return { title: "Set API Key", press: () => run("gepa.setKey", remedy.provider) };
    case "chooseModels":
      return {
        title: "Choose Models",
        press: () => run("gepa.chooseModels", about, cause.task, cause.modelRole),
      };
    case "resume":
      return resumeButton(remedy.runFolder);
    case "optimize": {
      const { file, task, aim = {} } = remedy;
      const command = aim.newModel
        ? "gepa.moveModel"
        : aim.goal === "shorter"
          ? "gepa.shorten"
          : "gepa.optimize";
      return {
        title: "Start a New Run",
        press: async () => run(command, uriInFolder(await chooseFolder(about), file), task),
      };
    }
    case "trustWorkspace":
      return {
        title: "Manage Workspace Trust",
        press: () => vscode.commands.executeCommand("workbench.trust.manage"),
      };
  }
}
