import type * as vscode from "vscode";
import type { Target } from "../../targets/target";
import { toolsOf } from "../../tasks/build/taskRequest";
import type { Task } from "../../tasks/settings/readSettings";
import type { TaskSettings } from "../../tasks/settings/schema";
import { parsedJson } from "../../text/json";
import { readInFolder } from "../workspace/documents";
import { ask, required } from "./questions";

/** What a task that checks the task model's tool calls needs besides. */
export async function chooseTools(
  { evaluators }: Task,
  { file, name = "" }: Target,
  folder: vscode.WorkspaceFolder,
): Promise<Pick<TaskSettings, "tools" | "messages">> {
  const checksCalls = evaluators.some(
    ({ settings }) => settings.type === "checks" && settings.checks?.some(({ type }) => type === "toolCall"),
  );
  if (!checksCalls) return {};
  const isInList = /^(tools\.)?\d+\./.test(name) && toolsOf(parsedJson(await readInFolder(folder, file)));
  if (!isInList) {
    const tools = await ask("Which JSON file lists the tools?", {
      prompt: "Leave this empty if the prompt's file or the examples have them.",
      placeHolder: "tools.json",
    });
    return tools ? { tools } : {};
  }
  const system = await ask("What system message goes with these tools?", {
    placeHolder: "You help the customers of a shop.",
    validateInput: required("Enter the message that your agent sends."),
  });
  return {
    tools: file,
    messages: [
      { role: "system", content: system },
      { role: "user", content: "{{input}}" },
    ],
  };
}
