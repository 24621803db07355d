import { isDeepStrictEqual } from "node:util";
import { entriesOf, readEvaluators } from "../../tasks/readSettings";
import type { EvaluatorSettings } from "../../tasks/settings";
import type { SettingsDraft } from "../settingsDraft";
import { ask, choose, required, unusedName, type Choice } from "./questions";

export interface ChosenEvaluator {
  name: string;
  settings: EvaluatorSettings;
  /** The user has just written it, so it needs no approval. */
  isNew: boolean;
}

const CHECKS = [
  {
    type: "equals",
    label: "The output equals the right answer",
    detail: "For labels and short answers. Case and the space around it are ignored.",
  },
  {
    type: "contains",
    label: "The output contains the right answer",
    detail: "For answers inside a longer reply. Case is ignored.",
  },
] as const;

type Pick = () => Promise<ChosenEvaluator> | ChosenEvaluator;

/** Offers the workspace's evaluators and new ones, and puts a new one in the draft. */
export async function chooseEvaluator(
  draft: SettingsDraft,
  hasRows: boolean,
  taskName: string,
): Promise<ChosenEvaluator> {
  const existing = readEvaluators(draft.raw).filter(([, { type }]) => hasRows || type === "command");
  const added = (wanted: string, settings: EvaluatorSettings): ChosenEvaluator => {
    const same = existing.find(([, other]) => isDeepStrictEqual(other, settings))?.[0];
    const name = same ?? unusedName(wanted, entriesOf(draft.raw, "gepa.evaluators"));
    if (same === undefined) draft.set(["gepa.evaluators", name], settings);
    return { name, settings, isNew: true };
  };
  const newCommand = async (): Promise<ChosenEvaluator> =>
    added(taskName, { type: "command", command: await askCommand() });
  const inCopy = async (isTests: boolean): Promise<ChosenEvaluator> => {
    const command = await ask(
      isTests ? "The command that runs the tests" : "The command that runs the program",
      {
        prompt: `It runs in a temporary copy of the workspace that holds the candidate. ${isTests ? "The score is the share of tests passed." : "It finds the row in $GEPA_EXAMPLE, and prints a number."}`,
        placeHolder: isTests ? "pytest" : "npm run eval",
        validateInput: required("Enter a command."),
      },
    );
    return added(taskName, {
      type: "command",
      command,
      workspaceCopy: true,
      ...(isTests && { range: [0, 1] }),
    });
  };

  const choices: Choice<Pick>[] = [
    ...existing.map(([name, settings]) => ({
      label: name,
      description: "from your settings",
      detail:
        settings.type === "command" ? settings.command : settings.checks.map(({ type }) => type).join(", "),
      value: () => ({ name, settings, isNew: false }),
    })),
    ...(hasRows ? CHECKS : []).map(({ type, label, detail }) => ({
      label,
      detail,
      value: () => added(type, { type: "checks", checks: [{ type, ignoreCase: true }] }),
    })),
    {
      label: "A shell command prints a score…",
      detail: "It is handed the candidate in a file.",
      value: newCommand,
    },
    {
      label: "The project's own tests pass…",
      detail: "They run unchanged, in a copy of the workspace.",
      value: () => inCopy(true),
    },
    {
      label: "The project's own program prints a score…",
      detail: "It runs unchanged, in a copy of the workspace.",
      value: () => inCopy(false),
    },
  ];
  return (await choose("How is a result scored?", choices))();
}

function askCommand(): Promise<string> {
  return ask("The command that scores a candidate", {
    prompt:
      "It finds the candidate in $GEPA_CANDIDATE_FILE and the row in $GEPA_EXAMPLE, and prints a number. Higher is better.",
    placeHolder: "python score.py",
    validateInput: required("Enter a command."),
  });
}
