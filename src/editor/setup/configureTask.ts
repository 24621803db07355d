import * as z from "zod";
import { loadRows } from "../../datasets/loadRows";
import { messageOf } from "../../problem";
import { evaluatorSchema } from "../../tasks/settings/evaluatorSettings";
import { readTask, settingAt, type SettingPath } from "../../tasks/settings/readSettings";
import { taskSchema } from "../../tasks/settings/schema";
import { isRecord, parsedJson } from "../../text/json";
import { lensText } from "../views/lens";
import type { SettingsDraft } from "../workspace/settingsDraft";
import { chooseEvaluator } from "./chooseEvaluator";
import { ask, choose, type Choice } from "./questions";

type Schema = z.core.JSONSchema.BaseSchema;
type Step = () => Promise<void>;

/** "Configure Task": any setting of a task or of its evaluators, by quick picks that the schema drives. */
export async function configureTask(draft: SettingsDraft, name: string): Promise<void> {
  const editor = new SettingEditor(draft, name);
  const forms = z.toJSONSchema(evaluatorSchema).oneOf ?? [];
  for (;;) {
    const { evaluators } = readTask(draft.raw, name, process.env);
    const ofEvaluators = evaluators.flatMap(({ name, settings }): Choice<Step>[] => {
      const schema = forms.find(
        ({ properties }) => isRecord(properties?.type) && properties.type.const === settings.type,
      );
      const value = (): Promise<void> => editor.editOneOf(["gepa.evaluators", name], schema ?? {});
      return [{ label: `The evaluator ${name}…`, description: settings.type, value }];
    });
    const step = await choose<Step | undefined>(`Which setting of ${name}?`, [
      { label: "Done", value: undefined },
      ...ofEvaluators,
      {
        label: "Add an evaluator…",
        description: "their scores combine by weight",
        value: () => addEvaluatorTo(draft, name),
      },
      ...editor.choicesIn(["gepa.tasks", name], z.toJSONSchema(taskSchema)),
    ]);
    await step?.();
    await draft.save();
    if (!step) return;
  }
}

async function addEvaluatorTo(draft: SettingsDraft, name: string): Promise<void> {
  const { dataset, evaluators, columns } = readTask(draft.raw, name, process.env);
  const rows =
    dataset === undefined ? undefined : (await loadRows(draft.folder.uri.fsPath, dataset, columns)).rows;
  const { evaluator, program = {} } = await chooseEvaluator(draft, rows, name);
  const weight = await ask(`The weight of ${evaluator}`, {
    value: "1",
    prompt: `Beside ${evaluators.map((one) => `${one.name} at ${one.weight}`).join(", ")}.`,
    validateInput: (text) =>
      Number(text) > 0 && Number.isFinite(Number(text)) ? undefined : "Enter a number above 0.",
  });
  const weights = Object.fromEntries(evaluators.map((one) => [one.name, one.weight]));
  draft.set(["gepa.tasks", name, "evaluator"], { ...weights, [evaluator]: Number(weight) });
  for (const [key, value] of Object.entries(program)) draft.set(["gepa.tasks", name, key], value);
}

class SettingEditor {
  constructor(
    private readonly draft: SettingsDraft,
    private readonly task: string,
  ) {}

  choicesIn(path: SettingPath, { properties = {} }: Schema): Choice<Step>[] {
    return Object.entries(properties).flatMap(([key, schema]) => {
      if (typeof schema !== "object" || key === "type") return [];
      const current = settingAt(this.draft.raw, [...path, key]);
      const description = current === undefined ? "" : lensText(textOf(current));
      return {
        label: key,
        description,
        detail: plainOf(schema),
        value: () => this.edit([...path, key], schema),
      };
    });
  }

  async editOneOf(path: SettingPath, schema: Schema): Promise<void> {
    await (
      await choose(`Which setting of ${String(path.at(-1))}?`, this.choicesIn(path, schema))
    )();
  }

  private async edit(path: SettingPath, schema: Schema): Promise<void> {
    if (schema.properties) return this.editOneOf(path, schema);
    const key = String(path.at(-1));
    const options = schema.type === "boolean" ? [true, false] : schema.enum;
    if (options) {
      const choices = options.map((value): Choice<unknown> => ({ label: String(value), value }));
      this.draft.set(
        path,
        await choose(key, [...choices, { label: "The default", value: undefined }], plainOf(schema)),
      );
      return;
    }
    const valueOf = (text: string): unknown =>
      text === "" ? undefined : schema.type === "string" ? text : (parsedJson(text) ?? text);
    const current = settingAt(this.draft.raw, path);
    const answer = await ask(key, {
      value: current === undefined ? "" : textOf(current),
      prompt: `${plainOf(schema)} ${schema.type === "string" ? "" : "Lists and objects are JSON. "}Empty means the default.`,
      validateInput: (text) => this.faultWith(path, valueOf(text.trim())),
    });
    this.draft.set(path, valueOf(answer));
  }

  private faultWith(path: SettingPath, value: unknown): string | undefined {
    try {
      readTask(this.draft.rawWith(path, value), this.task, process.env);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}

/** An input box holds one line. */
function textOf(value: unknown): string {
  return typeof value === "string" ? value.replaceAll("\n", " ") : JSON.stringify(value);
}

function plainOf({ description = "" }: Schema): string {
  return description.replace(/`|\*\*/g, "");
}
