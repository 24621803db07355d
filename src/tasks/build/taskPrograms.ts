import { withoutAnswers } from "../../datasets/withoutAnswers";
import { CommandEvaluator, OutputCommand } from "../../evaluators/commandEvaluator";
import { HttpEvaluator } from "../../evaluators/httpEvaluator";
import type { Command } from "../../evaluators/protocol";
import type { Answerer, Scorer } from "../../evaluators/scorer";
import { SpeedEvaluator } from "../../evaluators/speedEvaluator";
import { WorkerEvaluator } from "../../evaluators/worker";
import type { WorkspaceCopies } from "../../evaluators/workspace/workspaceCopies";
import { problemInSetting } from "../../problem";
import type { Row } from "../../record/row";
import type { RecorderOptions } from "../../recording/recorder";
import type { EvaluatorSettings, OutputCommandSettings } from "../settings/evaluatorSettings";
import { nameOfModel } from "../settings/modelSettings";
import type { Task } from "../settings/readSettings";
import type { Surroundings } from "../surroundings";
import { hiddenColumnsOf } from "./hiddenColumns";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { commandOf, TIMEOUT_SECONDS } from "./taskCommands";
import { copiesFor, runsInCopy } from "./taskCopies";
import { recordingOf } from "./taskRecording";

type ProgramSettings = Exclude<EvaluatorSettings, { type: "checks" | "critic" }>;
type ServiceSettings = Extract<OutputCommandSettings, { url: string }>;

/** The user's own programs that a task runs, with the copies and the processes that they hold open. */
export class TaskPrograms {
  readonly warnings: string[] = [];
  private readonly workers: WorkerEvaluator[] = [];

  private constructor(
    private readonly task: Task,
    private readonly seed: Seed,
    private readonly surroundings: Surroundings,
    readonly copies: WorkspaceCopies | undefined,
    readonly recording: RecorderOptions | undefined,
  ) {}

  /** Starts nothing. @param datasets every file that the rows were read from */
  static async plan(
    task: Task,
    seed: Seed,
    rows: readonly Row[],
    datasets: readonly string[],
    given: Surroundings,
  ): Promise<TaskPrograms> {
    const surroundings = { ...given, env: { ...given.env, GEPA_TASK_MODEL: nameOfModel(task.taskModel) } };
    const recording = await recordingOf(task, surroundings);
    const copies = await copiesFor(task, seed, rows, datasets, surroundings);
    return new TaskPrograms(task, seed, surroundings, copies, recording);
  }

  /** What does the task. It is given no answer. */
  async answerer(settings: OutputCommandSettings, rows: readonly Row[]): Promise<Answerer> {
    const { task, seed, recording } = this;
    const { columns, warning } = hiddenColumnsOf(task, seed, rows);
    if (warning) this.warnings.push(warning);
    if (!recording && typeof task.budget === "object" && task.budget.maxCost !== undefined)
      this.warnings.push(
        "The cost limit counts what your program spends only if the program reports it. Set the task's record (--record) to have its model calls counted.",
      );
    const program = await this.programOf(settings, ["gepa.tasks", task.name ?? "", "outputCommand"]);
    return {
      answer: (components, row, context) => program.answer(components, withoutAnswers(row, columns), context),
    };
  }

  async scorer(name: string, settings: ProgramSettings): Promise<Scorer> {
    const path = ["gepa.evaluators", name];
    if (settings.type === "http") return this.service(settings, path);
    const role = settings.type === "worker" ? "worker" : "evaluator";
    const command = await commandOf(role, settings, [...path, "command"], this.seed, this.surroundings);
    const copies = runsInCopy(this.task, settings) ? this.copies : undefined;
    // After an output command it only grades, and its own model calls are no steps of the task.
    const recording = this.task.outputCommand === undefined ? this.recording : undefined;
    if (settings.type === "speed") return new SpeedEvaluator({ ...command, copies }, this.seed.texts);
    return settings.type === "worker"
      ? this.worker(command, settings.range, recording)
      : new CommandEvaluator({ ...command, range: settings.range, copies, recording });
  }

  async close(): Promise<void> {
    for (const worker of this.workers) worker.close();
    await this.copies?.remove();
  }

  private async programOf(settings: OutputCommandSettings, path: string[]): Promise<Answerer> {
    const { task, recording } = this;
    if ("url" in settings) return this.service(settings, path);
    const command = await commandOf("output", settings, path, this.seed, this.surroundings);
    if (settings.worker && (settings.workspaceCopy || settings.stdin))
      throw problemInSetting(
        [...path, "worker"],
        "a worker gets each call as a line of JSON, so it takes neither workspaceCopy nor stdin.",
      );
    if (settings.worker) return this.worker(command, undefined, recording);
    const copies = runsInCopy(task, settings) ? this.copies : undefined;
    return new OutputCommand(
      { ...command, copies, recording },
      settings.stdin ? columnsOf(task).input : undefined,
    );
  }

  private worker(command: Command, range?: [number, number], recording?: RecorderOptions): WorkerEvaluator {
    const worker = new WorkerEvaluator(command, range, recording);
    this.workers.push(worker);
    return worker;
  }

  private service(settings: ServiceSettings, path: string[]): HttpEvaluator {
    const { keyVariable, timeoutSeconds = TIMEOUT_SECONDS } = settings;
    const key = keyVariable && this.surroundings.env[keyVariable]?.trim();
    if (keyVariable && !key) throw problemInSetting([...path, "keyVariable"], `${keyVariable} is not set.`);
    return new HttpEvaluator({ ...settings, key, timeoutSeconds });
  }
}
