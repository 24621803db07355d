import { withoutColumn, readableFieldsOf } from "../../datasets/columns";
import { CombinedEvaluator } from "../../evaluators/combinedEvaluator";
import { Critic, type Judgement, CriticScorer } from "../../evaluators/critic";
import type { Answerer } from "../../evaluators/scorer";
import { Scoring } from "../../ledger/scoring";
import { Problem } from "../../problem";
import type { Outcome, Step } from "../../record/events";
import type { Row } from "../../record/row";
import { draftRubric } from "../../reflection/drafting";
import { loadTask } from "../build/loadTask";
import type { Seed } from "../build/seed";
import { criticModelOf, rubricOf } from "../build/taskEvaluator";
import { buildModel } from "../build/taskModels";
import type { EvaluatorSettings } from "../settings/evaluatorSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { subjectOf } from "./draftTest";
import { evaluateTask, unfinishedEvaluation } from "./evaluateTask";
import { onLedger, paidWork, withinBudget } from "./paidWork";

export type CriticSettings = Extract<EvaluatorSettings, { type: "critic" }>;

export interface Sample {
  row: Row;
  output: string;
  /** Of the program that made it, which the critic is shown too. */
  steps?: Step[];
  /** Undefined where the critic failed. */
  judgement?: Pick<Judgement, "score" | "feedback">;
  isGood?: boolean;
}

const SAMPLES = 5;
/** Critics are generous, so an output counts as good only well above the middle of the scale. */
const GOOD_FROM = 0.7;

/** A handful of outputs that the user rates, to see whether the critic rates them alike. */
export class CriticCheck {
  private constructor(
    readonly samples: readonly Sample[],
    private readonly task: Task,
    private readonly seed: Seed,
    private readonly surroundings: Surroundings,
  ) {}

  static async start(
    task: Task,
    settings: CriticSettings,
    seed: Seed,
    surroundings: Surroundings,
    signal: AbortSignal,
  ): Promise<CriticCheck> {
    const loaded = await loadTask(
      { ...task, evaluators: [{ name: "critic", weight: 1, settings }] },
      seed,
      surroundings,
    );
    const asked = { rows: loaded.taskRows.rows.training.slice(0, SAMPLES), work: "criticCheck" } as const;
    const unfinished = await unfinishedEvaluation(loaded, asked);
    const { rows, error } = await evaluateTask(loaded, { ...asked, unfinished, signal });
    signal.throwIfAborted();
    if (error) throw error;
    const samples = rows.flatMap(({ row, outcomes: [outcome] }): Sample[] =>
      outcome?.output === undefined
        ? []
        : [
            {
              row: withoutColumn(row, loaded.built.feedbackColumn),
              output: outcome.output,
              steps: outcome.steps,
              judgement: judgementIn(outcome),
            },
          ],
    );
    if (samples.length === 0)
      throw new Problem("input", "This critic judges no outputs, so there are none to rate.");
    return new CriticCheck(samples, task, seed, surroundings);
  }

  /** Judges the same outputs by the rubric as it is now. */
  async judgeAgain(settings: CriticSettings, signal: AbortSignal): Promise<void> {
    const { folder, models } = this.surroundings;
    const { chat } = await buildModel("critic", settings.model ?? criticModelOf(this.task), models);
    const [critic, rubric] = [new Critic(chat, this.task.objective), await rubricOf(settings, folder)];
    const scorer = new CriticScorer(critic, { ...settings, rubric });
    const answerer: Answerer = {
      answer: (_, row) => {
        const { output = "", steps } = this.samples.find((one) => one.row === row) ?? {};
        return Promise.resolve({ text: output, steps, cutOff: false });
      },
    };
    const evaluator = new CombinedEvaluator(
      [{ name: "critic", weight: 1, scorer, judgesOutput: true }],
      answerer,
    );
    await paidWork(this.task, folder, { work: "criticCheck", signal }, async (ledger) => {
      const scoring = new Scoring(ledger, { evaluator, concurrency: 1 });
      const seed = ledger.addCandidate(0, { components: this.seed.texts, parents: [], origin: "seed" });
      for (const sample of this.samples)
        sample.judgement = judgementIn(await withinBudget(ledger, scoring.scoreOnce(0, seed, sample.row)));
    });
  }

  /** A rubric that is meant to agree with the user's ratings, and the model that wrote it. */
  async mendedRubric(
    settings: CriticSettings,
    signal: AbortSignal,
  ): Promise<{ rubric: string; model: string }> {
    const { folder, models } = this.surroundings;
    const { chat, name } = await buildModel("reflection", this.task.reflectionModel, models);
    const ratings = this.samples.flatMap(({ row, output, isGood }) =>
      isGood === undefined ? [] : { input: inputText(row), output, isGood },
    );
    const [subject, earlier] = [
      await subjectOf(this.task, this.seed, folder),
      await rubricOf(settings, folder),
    ];
    const options = { work: "criticCheck", reflectionModel: name, signal } as const;
    const rubric = await paidWork(this.task, folder, options, (ledger) =>
      draftRubric(onLedger(chat, ledger), subject, ledger.contextFor(0), { rubric: earlier, ratings }),
    );
    return { rubric, model: name };
  }
}

function judgementIn(outcome: Outcome): Sample["judgement"] {
  if (outcome.status === "failed") return undefined;
  return { score: outcome.score, feedback: outcome.diagnostics.feedback ?? "" };
}

export function criticCallsGood(
  { judgement }: Sample,
  { range: [lowest, highest] = [0, 1] }: CriticSettings,
): boolean | undefined {
  return judgement && (judgement.score - lowest) / (highest - lowest) >= GOOD_FROM;
}

export function inputText(row: Row): string {
  const fields = readableFieldsOf(row);
  return fields.map(([name, text]) => (fields.length > 1 ? `${name}: ${text}` : text)).join("\n");
}
