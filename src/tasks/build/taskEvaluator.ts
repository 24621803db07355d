import { cellOf, withoutColumn } from "../../datasets/columns";
import { ChecksScorer } from "../../evaluators/checks/checksScorer";
import { CombinedEvaluator, type Part } from "../../evaluators/combinedEvaluator";
import { Critic, CriticScorer } from "../../evaluators/critic";
import type { Answerer, Scorer } from "../../evaluators/scorer";
import type { Evaluator } from "../../ledger/calls";
import { checkModel } from "../../models/listing";
import { provenByFirstCall } from "../../models/preflight";
import { problemInFile, problemInSetting } from "../../problem";
import type { Row } from "../../record/row";
import type { Brief } from "../../reflection/brief";
import type { Secrets } from "../../secrets/secrets";
import { canGrade, judgesOutput } from "../settings/evaluatorSettings";
import { nameOfModel, type ModelSettings } from "../settings/modelSettings";
import type { Task, WeightedEvaluator } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { feedbackColumnOf } from "./feedbackColumn";
import { requestsOf, type Requests } from "./requests";
import { approvedCodeIn, sentFor } from "./rowCode";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { outputCommandOf } from "./taskCommands";
import { readTaskFile } from "./taskFiles";
import { withMetric } from "./taskMetric";
import { buildModel, type TaskModel } from "./taskModels";
import { TaskPrograms } from "./taskPrograms";
import { tracerOf } from "./taskRecording";
import type { TaskRows } from "./taskRows";
import { evaluatorWithout, modelWithout, secretsOf } from "./withoutSecrets";

const CALLS_AT_ONCE = { command: 1, speed: 1, worker: 1, http: 4 };

const NO_SCORE: Part = {
  name: "none",
  weight: 1,
  judgesOutput: true,
  scorer: { evaluate: () => Promise.resolve({ status: "scored", score: 0, diagnostics: {} }) },
};

/** A task's evaluators, built and checked, with all that they hold open. */
export class TaskEvaluator {
  evaluator!: Evaluator;
  /** The same, before secrets are hidden in what it gives. */
  combined!: CombinedEvaluator;
  /** Gives the same outputs, and scores none. */
  unscored!: Evaluator;
  secrets!: Secrets;
  feedbackColumn?: string;
  kind: Brief["kind"] = "text";
  isFilled: (placeholder: string) => boolean = () => false;
  taskModel?: TaskModel;
  requests?: Requests;
  /** The columns that reach the model, as far as is known. */
  sentColumns: string[] = [];
  readonly critics = new Map<string, TaskModel>();
  /** The scripts that the rows' assertions name. */
  readonly codeFiles: string[] = [];
  readonly warnings: string[] = [];
  programs!: TaskPrograms;

  private constructor(
    private readonly task: Task,
    private readonly seed: Seed,
    private readonly rows: readonly Row[],
    private readonly surroundings: Surroundings,
  ) {}

  /** Throws if the seed or any row doesn't suit the evaluators. Starts and spends nothing. */
  static async build(
    task: Task,
    seed: Seed,
    { all: rows, files: datasets }: Pick<TaskRows, "all" | "files">,
    surroundings: Surroundings,
  ): Promise<TaskEvaluator> {
    const feedbackColumn = feedbackColumnOf(task, seed, rows);
    const sent = rows.map((row) => withoutColumn(row, feedbackColumn));
    const built = Object.assign(new TaskEvaluator(task, seed, sent, surroundings), { feedbackColumn });
    const needsOutput =
      task.outputCommand !== undefined || task.evaluators.some(({ settings }) => judgesOutput(settings));
    if (task.outputCommand !== undefined && !task.evaluators.some(({ settings }) => canGrade(settings)))
      throw problemInSetting(
        built.path("outputCommand"),
        "its work needs checks, a critic or a command to score it.",
      );
    built.programs = await TaskPrograms.plan(task, seed, rows, datasets, surroundings);
    const { input } = columnsOf(task);
    built.sentColumns = rows.some((row) => cellOf(row, input) !== undefined) ? [input] : [];
    built.secrets = await secretsOf(task, surroundings);
    const parts: Part[] = [];
    for (const one of task.evaluators)
      parts.push({
        ...one,
        scorer: await built.scorerOf(one),
        judgesOutput: judgesOutput(one.settings),
        isProgram: one.settings.type in CALLS_AT_ONCE,
      });
    const answerer = needsOutput ? await built.answerer() : undefined;
    built.combined = new CombinedEvaluator(parts, answerer, task.objectives, feedbackColumn, tracerOf(seed));
    built.evaluator = withMetric(evaluatorWithout(built.secrets, built.combined), task, rows, needsOutput);
    built.unscored = evaluatorWithout(
      built.secrets,
      new CombinedEvaluator([NO_SCORE], answerer, [], feedbackColumn, tracerOf(seed)),
    );
    built.warnings.push(...built.programs.warnings, ...built.models.flatMap(({ warning }) => warning ?? []));
    return built;
  }

  get usesCopies(): boolean {
    return this.programs.copies !== undefined;
  }

  /** The least that is set, and else the least that suits its parts. */
  get concurrency(): number {
    const { concurrency, evaluators, outputCommand } = this.task;
    const set = evaluators.flatMap(({ settings }) => settings.concurrency ?? []);
    const programs = evaluators.flatMap(({ settings: { type, concurrency } }) =>
      type === "checks" || type === "critic" || concurrency ? [] : CALLS_AT_ONCE[type],
    );
    const others = [...this.models.map((model) => model.concurrency), ...(outputCommand ? [1] : [])];
    return concurrency ?? Math.min(...programs, ...(set.length > 0 ? set : others));
  }

  async checkModels(signal: AbortSignal): Promise<void> {
    for (const model of this.models) await model.check(signal);
    const swap = this.programs.recording?.swap;
    if (swap) await checkModel(swap.endpoint, swap.model, `The task model (${swap.model})`, signal);
  }

  close(): Promise<void> {
    return this.programs.close();
  }

  private get models(): TaskModel[] {
    return [...(this.taskModel ? [this.taskModel] : []), ...this.critics.values()];
  }

  private async answerer(): Promise<Answerer> {
    const { task, seed, surroundings } = this;
    this.kind = "prompt";
    const output = outputCommandOf(task);
    if (output) {
      if (this.feedbackColumn !== undefined && task.columns?.feedback === undefined)
        this.warnings.push(
          `The column "${this.feedbackColumn}" is for reflection, so the output command isn't given it. If it is ordinary data, set the task's columns.feedback to "none".`,
        );
      return this.programs.answerer(output, this.rows);
    }
    const requests = (this.requests = task.promptfoo
      ? await (
          await import("../promptfoo/projectRequests")
        ).projectRequestsOf(task, task.promptfoo, seed, this.rows, surroundings)
      : await requestsOf(task, seed, this.rows, surroundings.folder));
    this.taskModel = await buildModel("task", task.taskModel, surroundings.models);
    const chat = provenByFirstCall(this.taskModel.chat, "taskModel");
    this.warnings.push(...requests.warnings);
    this.isFilled = requests.isFilled;
    this.sentColumns = requests.sentColumns;
    return {
      answer: (components, row, context) => {
        const { messages, options } = requests.for(components, row);
        return chat.complete(messages, context, options);
      },
    };
  }

  private async scorerOf({ name, settings }: WeightedEvaluator): Promise<Scorer> {
    const { task, surroundings } = this;
    const path = (key: string): string[] => ["gepa.evaluators", name, key];
    switch (settings.type) {
      case "checks": {
        const { checks = [], withoutAssertions: without } = settings;
        const code = await approvedCodeIn(this.rows, without, surroundings);
        this.codeFiles.push(...(code?.files ?? []));
        const scorer = new ChecksScorer({
          checks,
          setting: path("checks"),
          without,
          columns: columnsOf(task),
          critic: () => this.critic(),
          runner: code?.runner,
          sent: (components, row) => this.requests && sentFor(this.requests, components, row),
          isPromptfoo: task.promptfoo !== undefined,
        });
        await scorer.checkRows(this.rows);
        return scorer;
      }
      case "critic": {
        const rubric = await rubricOf(settings, surroundings.folder);
        return new CriticScorer(await this.critic(settings.model, path("model").join(".")), {
          ...settings,
          rubric,
        });
      }
      default:
        return this.programs.scorer(name, settings);
    }
  }

  private async critic(own?: ModelSettings, ownSetting = ""): Promise<Critic> {
    const settings = own ?? criticModelOf(this.task);
    const key = JSON.stringify(settings ?? null);
    let model = this.critics.get(key);
    if (!model) {
      model = await buildModel("critic", settings, this.surroundings.models);
      model.chat = provenByFirstCall(model.chat, own ? ownSetting : "criticModel");
      this.critics.set(key, model);
    }
    const chat = this.task.outputCommand ? modelWithout(this.secrets, model.chat) : model.chat;
    return new Critic(chat, this.task.objective);
  }

  private path(key: string): string[] {
    return ["gepa.tasks", this.task.name ?? "", key];
  }
}

/** The reflection model stands in by name only: its temperature is meant for writing. */
export function criticModelOf({ criticModel, reflectionModel, taskModel }: Task): ModelSettings | undefined {
  return criticModel ?? nameOfModel(reflectionModel ?? taskModel);
}

/** A comment at the top of the file is for its readers. */
export async function rubricOf(
  { rubric, rubricFile = "" }: { rubric?: string; rubricFile?: string },
  folder: string,
): Promise<string> {
  const text = rubric ?? (await readTaskFile(folder, rubricFile)).replace(/^\s*<!--[^]*?-->/, "").trim();
  if (text === "") throw problemInFile(rubricFile, undefined, "the rubric is empty.");
  return text;
}
