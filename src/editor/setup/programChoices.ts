import type { EvaluatorSettings } from "../../tasks/settings/evaluatorSettings";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { ask, askUrl, required, type Choice } from "./questions";

export const VARIABLES =
  "It reads the prompt from the file $GEPA_CANDIDATE_FILE and the row from $GEPA_EXAMPLE_FILE";
const IN_COPY = "It runs in a temporary copy of the workspace that holds the candidate.";

export function programChoices(draft: SettingsDraft): Choice<() => Promise<EvaluatorSettings>>[] {
  const command = (...question: [string, string, string]): Promise<string> => askCommand(draft, ...question);
  return [
    {
      label: "A shell command prints a score…",
      detail: "It is handed the candidate in a file.",
      value: async () => ({
        type: "command",
        command: await command(
          "The command that scores a candidate",
          "python score.py",
          `${VARIABLES}, and prints a number. Higher is better.`,
        ),
      }),
    },
    {
      label: "The project's own tests pass…",
      detail: "They run unchanged, in a copy of the workspace.",
      value: async () => ({
        type: "command",
        command: await command(
          "The command that runs the tests",
          "pytest",
          `${IN_COPY} The score is the share of tests passed.`,
        ),
        workspaceCopy: true,
        range: [0, 1],
      }),
    },
    {
      label: "The project's own program prints a score…",
      detail: "It runs unchanged, in a copy of the workspace.",
      value: async () => ({
        type: "command",
        command: await command(
          "The command that runs the program",
          "npm run eval",
          `${IN_COPY} It reads the row from the file $GEPA_EXAMPLE_FILE, and prints a number.`,
        ),
        workspaceCopy: true,
      }),
    },
    {
      label: "It runs faster, and prints the same…",
      detail: "For a slow script. It is timed against the present version.",
      value: async () => ({
        type: "speed",
        command: await command(
          "The command that runs the program",
          "python script.py input.txt",
          `${IN_COPY} Only what this command prints is checked.`,
        ),
      }),
    },
    {
      label: "A worker stays alive and scores…",
      detail: "For a program that is slow to start.",
      value: async () => ({
        type: "worker",
        command: await command(
          "The command that starts the worker",
          "python worker.py",
          'It reads lines of JSON, and answers each with {"score": …}.',
        ),
      }),
    },
    {
      label: "A service scores over HTTP…",
      detail: "It gets the candidate and the row in a POST.",
      value: async () => {
        const url = await askUrl(
          "The service's address",
          "Every candidate and row is sent there.",
          "http://localhost:8000/score",
        );
        draft.typed.push(url);
        return { type: "http", url };
      },
    },
  ];
}

export async function askCommand(
  draft: SettingsDraft,
  question: string,
  placeHolder: string,
  prompt: string,
): Promise<string> {
  const command = await ask(question, { prompt, placeHolder, validateInput: required("Enter a command.") });
  draft.typed.push(command);
  return command;
}
