import { conversationColumnOf, valueAt } from "../../datasets/columns";
import { conversationIn } from "../../datasets/conversation";
import { hashOf } from "../../hash";
import type { CallOptions, Message } from "../../models/chatModel";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import { dedenterAfter } from "../../requests/dedent";
import { PromptTemplate } from "../../requests/promptTemplate";
import { placeholdersIn } from "../../requests/placeholders";
import { withMarksSingle } from "../../targets/marks";
import type { Task } from "../settings/readSettings";
import { isLoggedFromResponses, LOGGED_PARAMETERS, parametersOfRow } from "./loggedRequest";
import { columnsOf } from "./rowFiles";
import type { Seed } from "./seed";
import { taskRequestOf, toolsOfRow } from "./taskRequest";

/** Raise it if any request could change, whatever the task. For one kind of task, add to `revisions` below. */
const BUILDER_VERSION = "1";

interface Request {
  messages: Message[];
  options: CallOptions;
}

/** All that a task sends its model. */
export interface Requests {
  for: (components: Components, row: Row) => Request;
  /** As it is for any row, with placeholders where the row's values go. */
  unfilled: (components: Components) => Request;
  faultOf: (components: Components) => string | undefined;
  isFilled: (placeholder: string) => boolean;
  sentColumns: string[];
  warnings: string[];
  /** Of the rules that build these requests, so that old and new scores are never mixed. */
  version: string;
  /** A hash of what the prompt's file adds to them, if it adds anything. */
  fileHash?: string;
  /** The filled prompt before it is made into messages, where promptfoo's assertions can read that. */
  textFor?: (components: Components, row: Row) => string;
  /** Those that were read for them, and that no setting names. */
  files?: string[];
}

/** Throws if the seed and some row make no request. */
export async function requestsOf(
  task: Task,
  seed: Seed,
  rows: readonly Row[],
  folder: string,
): Promise<Requests> {
  const { requestOf, format, file } = await taskRequestOf(task, seed, folder);
  const template = new PromptTemplate(rows, columnsOf(task), task.variables ?? {}, format);
  const { prompt, options } = requestOf(seed.texts);
  template.check(prompt);
  const rowTools = new Map(rows.map((row) => [row.id, toolsOfRow(row)]));
  const sentColumns = template.columnsSentBy(prompt);
  const rowParameters = new Map(rows.map((row) => [row.id, parametersOfRow(row, sentColumns)]));
  const loggedApi = rows.some(isLoggedFromResponses) ? "responses" : undefined;

  const revisions = {
    "jinja.2": format.syntax.name === "jinja",
    "prompty.2": file.split !== undefined,
    "strict.2": [options.tools, ...rowTools.values()].some((tools) => tools?.some(({ strict }) => strict)),
    "logged.2": loggedApi !== undefined || [...rowParameters.values()].some(Boolean),
    "template.2":
      format.syntax.name !== "plain" || sentColumns.some((name) => /[^\p{L}\p{N}_ -]/u.test(name)),
    "conversation.2": rows.some((row) =>
      sentColumns.some((name) => conversationIn(valueAt(row.value, name))),
    ),
    "dedent.2": seed.components.some(({ text, codeBefore = "" }) => dedenterAfter(codeBefore)(text) !== text),
    "marks.2": seed.components.some(({ text, marks }) => marks && withMarksSingle(marks, text) !== text),
    "roles.2": typeof prompt !== "string" && !task.messages && !file.messages,
  };
  const blank = Object.fromEntries(Object.keys(seed.texts).map((name) => [name, ""]));
  const { messages, parameters, defaults, tools, api } = file;
  return {
    for: (components, row) => {
      const { prompt, options } = requestOf(components);
      const tools = options.tools ?? rowTools.get(row.id);
      const sampling = { ...rowParameters.get(row.id), ...options.sampling };
      return {
        messages: template.messagesFor(prompt, row),
        options: { ...options, tools, sampling, api: options.api ?? loggedApi },
      };
    },
    unfilled: (components) => {
      const { prompt, options } = requestOf(components);
      return { messages: template.unfilledMessagesFor(prompt), options };
    },
    faultOf: (components) => template.faultOf(requestOf(components).prompt),
    isFilled: template.isFilled,
    sentColumns,
    warnings: template.warningsFor(prompt, [
      ...columnsReadElsewhere(task),
      ...(rows.some(conversationColumnOf) ? LOGGED_PARAMETERS : []),
    ]),
    version: [
      BUILDER_VERSION,
      ...Object.entries(revisions).flatMap(([name, isUsed]) => (isUsed ? name : [])),
    ].join(" "),
    fileHash:
      parameters &&
      hashOf(
        JSON.stringify([
          messages && requestOf(blank).prompt,
          parameters,
          defaults,
          ...[tools, api].filter(Boolean),
        ]),
      ),
  };
}

/** The columns that are not meant for the task model: ours, a row's id, and those that a check's value names. */
function columnsReadElsewhere({ columns, evaluators }: Task): string[] {
  const checks = evaluators.flatMap(({ settings }) =>
    settings.type === "checks" ? (settings.checks ?? []) : [],
  );
  const named = checks.flatMap(({ value }) => placeholdersIn(JSON.stringify(value ?? ""), () => true));
  const own = ["id", "checks", "origin", "tools", "mustPass", "group", ...Object.values(columns ?? {})];
  return [...own, ...named.map(({ name }) => name)];
}
