import type { CallContext, Meter } from "../ledger/calls";
import { Outage, Problem } from "../problem";
import type { Spend } from "../record/events";
import { RequestRefused, type CallOptions, type ChatModel } from "./chatModel";

/** OpenAI's JSON mode refuses a request that lacks the word JSON. */
export const PREFLIGHT_REQUEST = "This is a test of the connection. Reply with the JSON {} and nothing else.";

/**
 * Asks a model for a few tokens, with all of its real parameters, since a cap of ours could hide a refusal or cause one.
 * @param setting where the user names the model
 */
export async function preflight(
  model: ChatModel,
  setting: string,
  context: CallContext,
  options: CallOptions = {},
): Promise<void> {
  const messages = [{ role: "user", content: PREFLIGHT_REQUEST }] as const;
  try {
    await model.complete(messages, asPreflight(context), options);
  } catch (error) {
    if (!(error instanceof RequestRefused)) throw namingSetting(error, setting);
    const { sampling = {}, tools, outputSchema } = options;
    const own = [...Object.keys(sampling), tools && "tools", outputSchema && "output schema"].filter(Boolean);
    const besides = own.length > 0 ? `, and what the task sends with it: ${own.join(", ")}` : "";
    throw new Problem(
      "input",
      `${sentence(error.message)} It refuses even a request of a few words. Check the setting ${setting}${besides}.`,
      {
        action: "editSetting",
        path: setting.includes(".") ? ["gepa.evaluators"] : ["gepa.tasks", "", setting],
      },
    );
  }
}

/** The same context, for calls whose bills count but say nothing of what a run's other calls will cost. */
export function asPreflight(context: CallContext, onSpend?: (spend: Spend) => void): CallContext {
  const reserve: Meter["reserve"] = async (...asked) => {
    const reservation = await context.meter.reserve(...asked);
    const settle = (spend: Spend): void => {
      onSpend?.(spend);
      reservation.settle({ ...spend, isPreflight: true });
    };
    return { ...reservation, settle };
  };
  return { ...context, meter: { reserve } };
}

/**
 * The same model, for a role whose first real request shows whether it works. If that one is refused,
 * a preflight tells a fault of its row from one that every row would meet.
 */
export function provenByFirstCall(model: ChatModel, setting: string): ChatModel {
  let hasAnswered = false;
  let tried: Promise<void> | undefined;
  return {
    complete: async (messages, context, options) => {
      try {
        const reply = await model.complete(messages, context, options);
        hasAnswered = true;
        return reply;
      } catch (error) {
        // Past the opening, as in a resumed run, the options may be a candidate's and not the user's.
        if (hasAnswered || context.iteration > 0) throw error;
        if (!(error instanceof RequestRefused)) throw namingSetting(error, setting);
        await (tried ??= preflight(model, setting, context, options));
        throw error;
      }
    },
  };
}

function namingSetting(error: unknown, setting: string): unknown {
  if (!(error instanceof Problem) || error instanceof Outage) return error;
  // Such as the cost limit's error, which is about another setting.
  if (error.remedy?.action === "editSetting" && error.remedy.path[0] !== "gepa.tasks") return error;
  const key = error.remedy?.action === "setKey" ? "its provider's key, and " : "";
  const message = `${sentence(error.message)} Check ${key}the setting ${setting}.`;
  return Object.assign(new Problem(error.kind, message, error.remedy), { about: error.about });
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}
