import * as vscode from "vscode";
import { outputCommandOf } from "../../tasks/build/taskCommands";
import type { Task } from "../../tasks/settings/readSettings";
import type { Surroundings } from "../../tasks/surroundings";

interface Action {
  question: string;
  /** What is approved. When it changes, the user is asked again. */
  subject: string;
  consequence: string;
  button: string;
}

/** A repository can name any command or address, so each is shown once before its first use, and when it changes. */
export class Approvals {
  constructor(private readonly memory: vscode.Memento) {}

  async require(task: Task, folder: vscode.WorkspaceFolder): Promise<void> {
    for (const action of actionsOf(task, folder)) await this.ask(action, folder);
  }

  /** For what only comes to light when a project or its rows are read. */
  askerFor(folder: vscode.WorkspaceFolder): Surroundings["approve"] {
    const actions = {
      code: {
        question: "Run the code in this workspace's assertions?",
        consequence: `It runs in ${folder.name} with your permissions, on what the model writes.`,
        button: "Run",
      },
      address: {
        question: "Use this project's own endpoint?",
        consequence: "Every candidate and row is sent there, and none of your keys.",
        button: "Send",
      },
    };
    return ({ kind, subject }) => this.ask({ ...actions[kind], subject }, folder);
  }

  /** @param terms the task, its budget and its models */
  requireForAgents(terms: string, folder: vscode.WorkspaceFolder): Promise<void> {
    const consequence = "That holds for each call. You are asked again if any of it changes.";
    return this.ask(
      { question: "Let chat agents spend on this task?", subject: terms, consequence, button: "Allow" },
      folder,
    );
  }

  /** For what the user has just typed. */
  async grant(folder: vscode.WorkspaceFolder, subject: string): Promise<void> {
    await this.memory.update(keyOf(folder, subject), true);
  }

  private async ask(
    { question, subject, consequence, button }: Action,
    folder: vscode.WorkspaceFolder,
  ): Promise<void> {
    if (this.memory.get(keyOf(folder, subject))) return;
    const detail = `${subject}\n\n${consequence}`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, button)))
      throw new vscode.CancellationError();
    await this.grant(folder, subject);
  }
}

function keyOf(folder: vscode.WorkspaceFolder, subject: string): string {
  return JSON.stringify(["approved", folder.uri.toString(), subject]);
}

function actionsOf(task: Task, folder: vscode.WorkspaceFolder): Action[] {
  const command = (role: string, subject: string | undefined): Action[] => {
    const consequence = `It runs in ${folder.name} with your permissions. If it executes the candidate, it executes model-written code.`;
    return subject === undefined
      ? []
      : [{ question: `Run this workspace's ${role}?`, subject, consequence, button: "Run" }];
  };
  const service = (role: string, { url, keyVariable }: { url: string; keyVariable?: string }): Action[] => [
    {
      question: `Use this workspace's ${role}?`,
      subject: keyVariable ? `${url}, with the token in ${keyVariable}` : url,
      consequence: "Every candidate and row is sent there.",
      button: "Send",
    },
  ];
  const evaluators = task.evaluators.flatMap(({ settings }): Action[] =>
    settings.type === "http"
      ? service("HTTP evaluator", settings)
      : command("evaluator", "command" in settings ? settings.command : undefined),
  );
  const output = outputCommandOf(task);
  const research = {
    question: "Let the reflection model search the web?",
    subject: "Web research",
    consequence:
      "Its provider gets the objective, the background and the prompt, and may quote them to a search engine. No row is sent with them.",
    button: "Allow",
  };
  return [
    ...evaluators,
    ...(output && "url" in output ? service("service", output) : command("output command", output?.command)),
    ...command("validator", task.validator),
    ...(task.research ? [research] : []),
  ];
}
