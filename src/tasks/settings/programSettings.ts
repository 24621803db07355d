import * as z from "zod";
import { flagged } from "./flagged";

const text = z.string().min(1);
const texts = z.union([text, z.array(text)]).optional();

/** The settings of a task that runs the user's program. */
export const programSettings = {
  record: flagged(
    "scoring",
    z
      .boolean()
      .optional()
      .describe(
        "Record the calls that your program makes with the OpenAI or Anthropic SDK. That gives its steps, tool calls and cost, and shows which prompts it sends.",
      ),
  ),
  swapModel: flagged(
    "scoring",
    z
      .boolean()
      .optional()
      .describe("Record those calls, and send them to the task model, whichever model the program asks for."),
  ),
  hiddenColumns: flagged(
    "scoring",
    texts.describe(
      "Columns that the output command is not given, beside the expected answer. By default those that a check compares with.",
    ),
  ),
  graderFiles: flagged(
    "scoring",
    texts.describe(
      "Files or folders, such as hidden tests, that join a workspace copy only after the output command has ended. The scripts that an evaluator names always do.",
    ),
    "file",
  ),
  commitColumn: flagged(
    "scoring",
    text.optional().describe("The column with the git commit that a row's workspace copy starts from."),
  ),
  fixtureColumn: flagged(
    "scoring",
    text.optional().describe("The column with a folder whose files are laid over a row's workspace copy."),
  ),
};
