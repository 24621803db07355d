import type { Check } from "../datasets/checkSchema";
import type { Columns } from "../datasets/columns";
import type { CallOptions, Message } from "../models/chatModel";
import type { Components, Metric } from "../record/events";
import type { Row } from "../record/row";
import type { Ranges } from "./guards/generationSettings";
import type { RowText } from "./guards/rowText";

/** What the reflection model is told of the task. */
export interface Brief {
  /** A prompt instructs a model. Any other text is itself what the evaluator scores. */
  kind: "prompt" | "text";
  objective?: string;
  background?: string;
  /** What web research found. */
  findings?: string;
  /** The user's own words, in place of ours on what to change. */
  instructions?: string;
  components?: Record<string, ComponentBrief>;
  /** The name of the model that runs the prompt. */
  taskModel?: string;
  /** The user's own program makes the output. */
  runsProgram?: boolean;
  /** The request that a candidate makes, with the row's values left as placeholders. */
  requestOf?: (components: Components) => { messages: readonly Message[]; options: CallOptions };
  /** The columns that the task model is sent. */
  sentColumns?: readonly string[];
  columns?: Columns;
  /** The expected column holds whole right outputs, and not patterns or schemas that outputs must meet. */
  hasAnswers?: boolean;
  /** Those for every row, which say whether a list in that column is one answer or several. */
  checks?: readonly Check[];
  /** The score of an output with no fault, where the scale has a top. */
  topScore?: number;
  /** The column with people's own reasons. */
  feedbackColumn?: string;
  /** The right label by row id, where the task sorts inputs into a few. */
  labels?: ReadonlyMap<string, string>;
  /** How the rows' scores become one, if not by their plain mean. */
  metric?: Metric["name"];
  /** The column that says how much each row counts. */
  weightColumn?: string;
  mustPass?: readonly Row[];
  rowText?: RowText;
}

/** What it is told of one component. */
export interface ComponentBrief {
  maxLength?: number;
  placeholders: readonly string[];
  frozen?: readonly string[];
  outputSchema?: boolean;
  ranges?: Ranges;
  /** It is the text that instructs the model, and rows may go into it as examples. */
  takesExamples?: boolean;
  /** Gives a new text the escapes and the indentation that its place needs. */
  fitted?: (text: string) => string;
}

/** A schema or generation settings are no prompt, though they belong to one. */
export function kindOf({ kind, components }: Brief, component: string): Brief["kind"] {
  const { outputSchema, ranges } = components?.[component] ?? {};
  return outputSchema || ranges ? "text" : kind;
}
