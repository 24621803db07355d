import { isDeepStrictEqual } from "node:util";
import { needsValue } from "../../datasets/checkSchema";
import { checksOf, type Columns } from "../../datasets/columns";
import { unsupportedIn } from "../../datasets/promptfoo";
import type { Row } from "../../record/row";
import { judgesOutput, type EvaluatorSettings } from "../../tasks/settings/evaluatorSettings";
import { entriesOf, readEvaluators } from "../../tasks/settings/readSettings";
import { unusedName } from "../../text/unusedName";
import { lensText } from "../views/lens";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { askAgent, askRecordedProgram, type ProgramSetUp } from "./agentChoices";
import { chooseCheck } from "./chooseCheck";
import { askCommand, programChoices, VARIABLES } from "./programChoices";
import { ask, choose, required, type Choice } from "./questions";

export interface ChosenEvaluator {
  evaluator: string;
  program?: ProgramSetUp;
  /** The columns that it reads. */
  needs?: (keyof Columns)[];
}

type Pick = () => Promise<ChosenEvaluator> | ChosenEvaluator;

/** Offers the workspace's evaluators and new ones, and puts a new one in the draft. */
export async function chooseEvaluator(
  draft: SettingsDraft,
  rows: readonly Row[] | undefined,
  taskName: string,
): Promise<ChosenEvaluator> {
  const added = (wanted: string, settings: EvaluatorSettings): ChosenEvaluator => ({
    evaluator: addEvaluator(draft, wanted, settings),
    needs: needsOf(settings),
  });
  const existing = readEvaluators(draft.raw)
    .filter(([, settings]) => rows !== undefined || !judgesOutput(settings))
    .map(([name, settings]) => ({
      label: name,
      description: "from your settings",
      detail: lensText(summaryOf(settings)),
      value: () => ({ evaluator: name, needs: needsOf(settings) }),
    }));
  const onOutput = rows ? outputChoices(rows, taskName, added) : [];
  const throughProgram = async (): Promise<ChosenEvaluator> => {
    const outputCommand = await askCommand(
      draft,
      "The command that runs your program",
      "python answer.py",
      `${VARIABLES}, and prints its output.`,
    );
    return { ...(await (await choose("How is its output scored?", onOutput))()), program: { outputCommand } };
  };
  const unchanged: Choice<Pick>[] = [
    {
      label: "My program runs unchanged, and is recorded…",
      detail: "For a pipeline that uses the OpenAI or Anthropic SDK. Its steps and its cost are seen.",
      value: async () => {
        const program = await askRecordedProgram(draft);
        return { ...(await (await choose("How is its output scored?", onOutput))()), program };
      },
    },
    {
      label: "An agent does each task, and hidden tests grade it…",
      detail: "For an AGENTS.md or a skill. Each task starts in a clean copy of the workspace.",
      value: async () => {
        const { program, tests } = await askAgent(draft);
        return { ...added(taskName, tests), needs: ["input"], program };
      },
    },
  ];
  const itself = async (): Promise<ChosenEvaluator> =>
    added(`${taskName}-critic`, { type: "critic", rubric: await askRubric(), judges: "text" });

  const choices: Choice<Pick>[] = [
    ...existing,
    ...onOutput,
    ...programChoices(draft).map(({ value, ...choice }) => ({
      ...choice,
      value: async () => added(taskName, await value()),
    })),
    rows
      ? {
          label: "My own program makes the output…",
          detail: "It runs in the task model's place. Checks or a critic score what it prints.",
          value: throughProgram,
        }
      : {
          label: "A critic judges the text itself…",
          detail: "A model scores it by your rubric.",
          value: itself,
        },
    ...(rows ? unchanged : []),
  ];
  return (await choose("How is a result scored?", choices))();
}

/** Returns its name, which is that of an equal one if there is one. */
export function addEvaluator(
  draft: SettingsDraft,
  wanted: string,
  settings: EvaluatorSettings,
  isOwn = false,
): string {
  const same = isOwn
    ? undefined
    : readEvaluators(draft.raw).find(([, other]) => isDeepStrictEqual(other, settings))?.[0];
  const name = same ?? unusedName(wanted, entriesOf(draft.raw, "gepa.evaluators"));
  if (same === undefined) draft.set(["gepa.evaluators", name], settings);
  return name;
}

function outputChoices(
  rows: readonly Row[],
  taskName: string,
  added: (wanted: string, settings: EvaluatorSettings) => ChosenEvaluator,
): Choice<Pick>[] {
  const unsupported = [...unsupportedIn(rows).keys()];
  const own = {
    label: "The rows' own assertions",
    detail:
      unsupported.length > 0
        ? `Without these, which are not supported: ${lensText(unsupported.join(", "))}`
        : "As the file gives them.",
    value: () =>
      added("assertions", {
        type: "checks",
        ...(unsupported.length > 0 && { withoutAssertions: unsupported }),
      }),
  };
  const simple = (type: "equals" | "contains", detail: string): Choice<Pick> => ({
    label: `The output ${type} the right answer`,
    detail,
    value: () => added(type, { type: "checks", checks: [{ type, ignoreCase: true }] }),
  });
  return [
    ...(rows.some((row) => checksOf(row).length > 0) ? [own] : []),
    simple("equals", "For labels and short answers. Case and the space around it are ignored."),
    simple("contains", "For answers inside a longer reply. Case is ignored."),
    {
      label: "A critic judges the output…",
      detail: "For free text. A model scores it by your rubric.",
      value: async () => added(`${taskName}-critic`, { type: "critic", rubric: await askRubric() }),
    },
    {
      label: "Another check…",
      detail: "A number, a pattern, JSON, a length or a tool call.",
      value: async () => {
        const check = await chooseCheck();
        return added(check.type, { type: "checks", checks: [check] });
      },
    },
  ];
}

function askRubric(): Promise<string> {
  return ask("What is a good result like?", {
    prompt: "The critic scores by this, from 0 to 1.",
    placeHolder: "Warm, brief, and promises no refund date.",
    validateInput: required("Enter a rubric."),
  });
}

function needsOf(settings: EvaluatorSettings): ChosenEvaluator["needs"] {
  if (!judgesOutput(settings)) return undefined;
  const compares =
    settings.type === "checks" &&
    settings.checks?.some((check) => needsValue(check) && check.value === undefined);
  return compares ? ["input", "expected"] : ["input"];
}

function summaryOf(settings: EvaluatorSettings): string {
  if (settings.type === "checks")
    return settings.checks?.map(({ type }) => type).join(", ") ?? "the rows' own checks";
  if (settings.type === "critic") return settings.rubric ?? settings.rubricFile ?? "";
  return settings.type === "http" ? settings.url : settings.command;
}
