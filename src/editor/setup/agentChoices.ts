import type { EvaluatorSettings } from "../../tasks/settings/evaluatorSettings";
import type { TaskSettings } from "../../tasks/settings/schema";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { askCommand } from "./programChoices";
import { ask } from "./questions";

/** The settings of a task that say how the user's program is run. */
export type ProgramSetUp = Pick<TaskSettings, "outputCommand" | "record" | "graderFiles">;

const UNCHANGED =
  "It runs in a clean copy of the workspace, and gets each example's input on standard input.";

export async function askRecordedProgram(draft: SettingsDraft): Promise<ProgramSetUp> {
  const prompt = `${UNCHANGED} What it prints is the output.`;
  const command = await askCommand(draft, "The command that runs your program", "python ask.py", prompt);
  return { outputCommand: { command, stdin: true }, record: true };
}

export async function askAgent(
  draft: SettingsDraft,
): Promise<{ program: ProgramSetUp; tests: EvaluatorSettings }> {
  const agent = await askCommand(
    draft,
    "The command that runs the agent",
    "claude -p --permission-mode acceptEdits",
    UNCHANGED,
  );
  const command = await askCommand(
    draft,
    "The command that runs the tests",
    "python grade.py",
    "It runs after the agent, in the same copy, and finds the example in $GEPA_EXAMPLE. It prints a score from 0 to 1, or a test runner's tally.",
  );
  const hidden = await ask("A folder of tests that the agent must not see", {
    prompt:
      "The examples, and any script that the tests' command names, are always hidden. Leave it empty if there is no more.",
    placeHolder: "tests/hidden",
  });
  return {
    program: {
      outputCommand: { command: agent, stdin: true },
      record: true,
      graderFiles: hidden || undefined,
    },
    tests: { type: "command", command, range: [0, 1] },
  };
}
