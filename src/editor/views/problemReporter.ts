import * as vscode from "vscode";
import { messageOf, Problem, type Remedy } from "../../problem";
import type { CommandName } from "../names";
import { chooseFolder, uriInFolder } from "../workspace/documents";
import { revealLine, revealSetting } from "../workspace/settingsFile";

const MESSAGE_LENGTH = 500;

interface Button extends vscode.MessageItem {
  press: () => unknown;
}

/** The fault that ended a run which had paid for something. Once it is mended, that run goes on. */
export class RunCutShort extends Problem {
  constructor(
    { kind, message, remedy }: Problem,
    readonly runFolder: string,
  ) {
    super(kind, message, remedy);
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
    if (problem?.remedy)
      buttons.push(
        buttonFor(problem.remedy, about, problem.remedy.action === "setKey" ? onward?.press : again),
      );
    // Starting again would pay for a paused run twice.
    if (onward && (resume ?? problem?.kind === "system") && problem?.remedy?.action !== "resume")
      buttons.push(onward);
    if (!problem || message.length > MESSAGE_LENGTH)
      buttons.push({ title: "Show Log", press: () => this.log.show() });
    try {
      const pressed = await vscode.window.showErrorMessage(
        asPlainText(message.slice(0, MESSAGE_LENGTH)),
        ...buttons,
      );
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

function resumeButton(runFolder: string): Button {
  return {
    title: "Resume",
    press: () => vscode.commands.executeCommand("gepa.resume" satisfies CommandName, runFolder),
  };
}

function buttonFor(remedy: Remedy, about: vscode.Uri | undefined, again?: () => unknown): Button {
  const thenAgain = async (command: CommandName, argument: unknown): Promise<void> => {
    if (await vscode.commands.executeCommand(command, argument)) await again?.();
  };
  switch (remedy.action) {
    case "editSetting":
    case "setVariable": {
      const path = "path" in remedy ? remedy.path : ["gepa.tasks"];
      return { title: "Open Settings", press: async () => revealSetting(await chooseFolder(about), path) };
    }
    case "openFile":
      return {
        title: "Open File",
        press: async () =>
          revealLine(uriInFolder(await chooseFolder(about), remedy.file), (remedy.line ?? 1) - 1),
      };
    case "setKey":
      return { title: "Set API Key", press: () => thenAgain("gepa.setKey", remedy.provider) };
    case "chooseModels":
      return { title: "Choose Models", press: () => thenAgain("gepa.chooseModels", about) };
    case "resume":
      return resumeButton(remedy.runFolder);
    case "trustWorkspace":
      return {
        title: "Manage Workspace Trust",
        press: () => vscode.commands.executeCommand("workbench.trust.manage"),
      };
  }
}
