import type { Check } from "../../datasets/checkSchema";
import { SEARCHING_PROVIDERS } from "../../models/webSearch";
import { Problem } from "../../problem";
import type { ComponentBrief } from "../../reflection/brief";
import { ModelProposer } from "../../reflection/proposer";
import { fitted } from "../../targets/fit";
import { judgesOutput } from "../settings/evaluatorSettings";
import type { LoadedTask } from "./loadTask";
import { columnsOf } from "./rowFiles";
import type { SeedComponent } from "./seed";
import { maxLengthOf } from "./taskGuard";
import type { TaskModel } from "./taskModels";

export function proposerOf(loaded: LoadedTask, reflection: TaskModel): ModelProposer {
  const { task, built, labels, taskRows, rowText } = loaded;
  const { objective, background, research, search: { instructions } = {} } = task;
  if (research && !reflection.search)
    throw new Problem(
      "input",
      `Web research needs a reflection model of ${SEARCHING_PROVIDERS.join(", ")}. ${reflection.name} has no search tool.`,
      { action: "chooseModels" },
    );
  const checks = task.evaluators.flatMap(({ settings }) =>
    settings.type === "checks" ? (settings.checks ?? []) : [],
  );
  const brief = {
    objective,
    background,
    instructions,
    labels,
    rowText,
    kind: built.kind,
    taskModel: built.taskModel?.name,
    runsProgram: task.outputCommand !== undefined,
    requestOf: built.requests?.unfilled,
    sentColumns: built.sentColumns,
    columns: columnsOf(task),
    hasAnswers: hasAnswers(checks),
    checks,
    topScore: built.evaluator.range?.[1],
    feedbackColumn: built.feedbackColumn,
    metric: task.metric,
    weightColumn: task.columns?.weight,
    mustPass: taskRows.rows.mustPass,
    components: briefsOf(loaded),
  };
  return new ModelProposer(reflection.chat, brief, built.isFilled, research ? reflection.search : undefined);
}

/** For these checks the expected column holds what an output must meet, and no output. */
function hasAnswers(checks: readonly Check[]): boolean {
  return !checks.some(
    ({ type, value, negate }) =>
      value === undefined && ((negate ?? false) || ["regex", "jsonSchema", "toolCall"].includes(type)),
  );
}

function briefsOf({ task, seed, built, taskRows, rowText }: LoadedTask): Record<string, ComponentBrief> {
  const instructs = ({ target }: SeedComponent): boolean =>
    !target || (!target.outputSchema && !target.ranges && target.file !== task.tools);
  const [main] = seed.components.filter(instructs).sort((one, other) => other.text.length - one.text.length);
  // A row's input and answer are the whole program's. They are no example for one step of it, or for an agent's work.
  const isOneStep =
    task.outputCommand === undefined ||
    (seed.components.length === 1 && task.evaluators.some(({ settings }) => judgesOutput(settings)));
  // Where candidates are compared on the rows that they hold, examples would only hand them the answers.
  const mayQuote = taskRows.rows.mode === "generalize" && rowText.policy !== "none";
  return Object.fromEntries(
    seed.components.map(({ name, target, kept, ...place }) => [
      name,
      {
        ...target,
        maxLength: maxLengthOf(task, target),
        placeholders: kept?.placeholders ?? [],
        takesExamples: built.kind === "prompt" && isOneStep && mayQuote && name === main?.name,
        fitted: (text: string) => fitted(place, text),
      },
    ]),
  );
}
