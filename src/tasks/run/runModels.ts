import { withoutColumn } from "../../datasets/columns";
import { RowFailed } from "../../evaluators/scorer";
import { hashOf } from "../../hash";
import type { CallContext, Evaluator, Side } from "../../ledger/calls";
import { RequestRefused } from "../../models/chatModel";
import { asPreflight, provenByFirstCall } from "../../models/preflight";
import { problemInSetting } from "../../problem";
import type { Conditions } from "../../record/conditions";
import type { Components, Setup } from "../../record/events";
import type { LoadedTask } from "../build/loadTask";
import { TaskEvaluator } from "../build/taskEvaluator";
import { nameOfModel, withModelReplaced } from "../settings/modelSettings";
import type { Surroundings } from "../surroundings";

type Seat = Side | "search";

/** Which task model runs what. The task's own runs it all, unless it has a `newModel` or a `searchModel`. */
export class RunModels {
  private constructor(
    private readonly loaded: LoadedTask,
    private readonly seats: Record<Seat, TaskEvaluator>,
  ) {}

  /** Each model gets the task's evaluators anew, since what is sent may depend on who it is sent to. */
  static async of(loaded: LoadedTask, surroundings: Surroundings): Promise<RunModels> {
    const { task, seed, taskRows, built } = loaded;
    const builtFor = async (key: "newModel" | "searchModel"): Promise<TaskEvaluator | undefined> => {
      const model = task[key];
      if (model === undefined) return undefined;
      const path = ["gepa.tasks", task.name ?? "", key];
      if (!built.taskModel)
        throw problemInSetting(
          path,
          "this task calls no task model, so there is none to replace. Where your own program calls the model, change it there.",
        );
      const taskModel = withModelReplaced(task.taskModel, model);
      if (key === "newModel" && JSON.stringify(taskModel) === JSON.stringify(task.taskModel))
        throw problemInSetting(
          path,
          `${nameOfModel(model) ?? ""} is already the task model, so there is nothing to move to.`,
        );
      return TaskEvaluator.build({ ...task, taskModel }, seed, taskRows, surroundings);
    };
    const finalist = (await builtFor("newModel")) ?? built;
    return new RunModels(loaded, {
      baseline: built,
      finalist,
      search: (await builtFor("searchModel")) ?? finalist,
    });
  }

  /** The task as the search sees it. */
  get searched(): LoadedTask {
    return { ...this.loaded, built: this.seats.search };
  }

  get evaluator(): Evaluator {
    return {
      ...this.seats.search.evaluator,
      evaluate: (components, row, context) =>
        this.seats[context.side ?? "search"].evaluator.evaluate(components, row, context),
    };
  }

  get concurrency(): number {
    return Math.min(...this.all.map(({ concurrency }) => concurrency));
  }

  get names(): Pick<Setup, "move" | "searchModel"> {
    const { baseline, finalist, search } = this.seats;
    const nameOf = ({ taskModel }: TaskEvaluator): string => taskModel?.name ?? "";
    return {
      ...(finalist !== baseline && { move: { from: nameOf(baseline), to: nameOf(finalist) } }),
      ...(search !== finalist && { searchModel: nameOf(search) }),
    };
  }

  /** The addresses of the further models. Their settings are conditions like any others. */
  get conditions(): Conditions {
    const addresses = this.all.map(({ taskModel }) => taskModel?.address);
    return addresses.length > 1 ? { otherEndpoints: hashOf(JSON.stringify(addresses)) } : {};
  }

  /** Sends one search row to the verdict's models, where the search uses another. Resolves to a call's mean cost. */
  get tryTest(): ((finalist: Components, context: CallContext) => Promise<number>) | undefined {
    const { seats, loaded } = this;
    const [first] = loaded.taskRows.rows.validation;
    const row = first && withoutColumn(first, loaded.built.feedbackColumn);
    if (this.all.length === 1 || !row) return undefined;
    return async (finalist, context) => {
      let cost = 0;
      const trying = asPreflight(context, (spend) => (cost += spend.cost ?? 0));
      const ask = async (built: TaskEvaluator, texts: Components): Promise<void> => {
        if (built === seats.search || !built.taskModel || !built.requests) return;
        const model = provenByFirstCall(
          built.taskModel.chat,
          built === seats.baseline ? "taskModel" : "newModel",
        );
        const { messages, options } = built.requests.for(texts, row);
        await model.complete(messages, trying, options).catch((error: unknown) => {
          // That is a fault of this row alone.
          if (!(error instanceof RequestRefused || error instanceof RowFailed)) throw error;
        });
      };
      await ask(seats.baseline, loaded.seed.texts);
      await ask(seats.finalist, finalist);
      return cost / 2;
    };
  }

  async check(signal: AbortSignal): Promise<void> {
    for (const built of this.all) await built.checkModels(signal);
  }

  async close(): Promise<void> {
    for (const built of this.all) await built.close();
  }

  private get all(): TaskEvaluator[] {
    return [...new Set([this.seats.baseline, this.seats.finalist, this.seats.search])];
  }
}
