import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import * as z from "zod";
import type { CallContext } from "../ledger/calls";
import { CRASH_STATUSES, Failure } from "../ledger/failure";
import { Caller, type Billed } from "../ledger/retries";
import { Problem } from "../problem";
import type { Findings } from "../record/events";
import { clip } from "../text/clip";
import { parsedJson } from "../text/json";
import { PROBE, type CallOptions, type ChatModel, type Message, type Reply } from "./chatModel";
import type { ModelOptions } from "./compatibleModel";
import { errorOf, kindOf } from "./failures";
import { asOneTurn } from "./oneTurn";
import { withoutReasoning } from "./reasoning";
import { unlessStalled } from "./stall";

/** What `claude-code/default` and `--engine claude` leave to Claude Code's own choice. */
export const DEFAULT_CLAUDE_MODEL = "default";
export const CLAUDE_MODELS = [DEFAULT_CLAUDE_MODEL, "opus", "sonnet", "haiku"];

/** It prints nothing while it writes, so its silence is the whole call. */
const SILENCE_SECONDS = 900;
const MESSAGE_LENGTH = 600;
const PLAIN_SYSTEM = "Do what the message asks.";
const SIGNED_OUT = /\/login|not logged in|invalid api key/i;
const USED_UP = /(usage|session|weekly) limit|hit your limit/i;
const KEY_WITHHELD =
  "ANTHROPIC_API_KEY is not passed to Claude Code. To pay with it, name it as gepa.providers.claude-code.apiKeyVariable in your user settings.";

const resultSchema = z.object({
  type: z.literal("result").optional(),
  is_error: z.boolean().optional(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  api_error_status: z.number().nullish(),
  stop_reason: z.string().nullish(),
  total_cost_usd: z.number().nonnegative().optional(),
  usage: z.record(z.string(), z.unknown()).optional(),
});

/** Claude Code as a plain model: its own sign-in, but no tools or customizations, and nothing kept. */
export class ClaudeCodeModel implements ChatModel {
  private readonly caller: Caller;
  private readonly executable: string;

  constructor(
    private readonly options: Omit<ModelOptions, "price">,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.caller = new Caller(options.role, options.who);
    this.executable = options.endpoint.provider.executable ?? "claude";
    const [parameter] = Object.keys(options.generation.parameters ?? {});
    if (parameter !== undefined)
      throw new Problem("input", `${options.who} takes no parameters, and this task sets ${parameter}.`, {
        action: "editSetting",
        path: ["gepa.tasks"],
      });
  }

  async check(): Promise<void> {
    if (await which(this.executable, { nothrow: true, path: this.env.PATH })) return;
    throw new Problem(
      "input",
      `${this.options.who} needs Claude Code, and ${this.executable} was not found. Install it, or name another model in gepa.${this.options.role}Model or with --${this.options.role}-model.`,
      { action: "chooseModels" },
    );
  }

  complete(messages: readonly Message[], context: CallContext, options: CallOptions = {}): Promise<Reply> {
    const { system, user } = asOneTurn(messages, options, this.options.who);
    return this.ask(system ?? PLAIN_SYSTEM, user, "", context);
  }

  async search(question: string, context: CallContext): Promise<Findings> {
    const system = "Search the web to answer. End with the address of each page that you used.";
    const { text } = await this.ask(system, question, "WebSearch", context);
    const urls = new Set(text.match(/https?:\/\/[^\s<>)\]]*[^\s<>)\].,]/g));
    return { text, sources: [...urls].map((url) => ({ url })) };
  }

  private async ask(system: string, user: string, tool: string, context: CallContext): Promise<Reply> {
    const { who, endpoint } = this.options;
    try {
      const probe = {
        forecast: undefined,
        send: () => this.run(PLAIN_SYSTEM, PROBE[0].content, "", context.signal),
      };
      return await this.caller.call(
        context,
        undefined,
        () => this.run(system, user, tool, context.signal),
        probe,
      );
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error.kind === "key" && this.env.ANTHROPIC_API_KEY && !endpoint.key)
        error.message += `. ${KEY_WITHHELD}`;
      throw errorOf(error, who, endpoint);
    }
  }

  private async run(system: string, user: string, tool: string, stop: AbortSignal): Promise<Billed<Reply>> {
    const { model, generation, endpoint } = this.options;
    // In the workspace it would run the project's hooks.
    const cwd = await mkdtemp(join(tmpdir(), "gepa-"));
    const flags = [
      ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
      ...["--tools", tool, "--strict-mcp-config", "--no-session-persistence"],
      // The user's settings may hold the sign-in. Safe mode leaves out their hooks, plugins and CLAUDE.md.
      ...["--setting-sources", "user", "--safe-mode"],
      ...["--system-prompt-file", "system.txt"],
      ...(tool ? ["--allowedTools", tool] : []),
      ...(model === DEFAULT_CLAUDE_MODEL ? [] : [`--model=${model}`]),
    ];
    // Without client_composed, an @path in a row would pull in that file.
    const message = { type: "user", message: { role: "user", content: user }, client_composed: true };
    const input = `${JSON.stringify({ ...message, parent_tool_use_id: null })}\n`;
    // Claude Code would bill a key that is there for other programs, in place of the user's subscription.
    const env = { ...this.env, ANTHROPIC_API_KEY: endpoint.key };
    try {
      await writeFile(join(cwd, "system.txt"), system);
      return await unlessStalled(generation.timeoutSeconds ?? SILENCE_SECONDS, stop, async (cancelSignal) => {
        const options = { cwd, input, cancelSignal, env, extendEnv: false, reject: false };
        const { stdout, stderr, shortMessage } = await execa(this.executable, flags, options);
        cancelSignal.throwIfAborted();
        return replyIn(stdout, stderr || stdout || (shortMessage ?? "it printed nothing"));
      });
    } finally {
      await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}

function replyIn(stdout: string, complaint: string): Billed<Reply> {
  const ending = stdout
    .split("\n")
    .map((line) => resultSchema.safeParse(parsedJson(line)).data)
    .findLast((one) => (one?.result ?? one?.errors) !== undefined);
  if (!ending)
    throw new Failure(SIGNED_OUT.test(complaint) ? "key" : "unusable", clip(complaint, MESSAGE_LENGTH));

  const tokens = (...names: string[]): number | undefined =>
    ending.usage && names.reduce((sum, name) => sum + (Number(ending.usage?.[name]) || 0), 0);
  const spend = {
    cost: ending.total_cost_usd ?? null,
    inputTokens: tokens("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"),
    outputTokens: tokens("output_tokens"),
  };
  // An error can come under the subtype "success".
  if (!ending.is_error && ending.result !== undefined)
    return {
      result: withoutReasoning({ text: ending.result, cutOff: ending.stop_reason === "max_tokens" }),
      spend,
    };
  const message = clip(ending.result ?? ending.errors?.join(" ") ?? "", MESSAGE_LENGTH);
  const status = ending.api_error_status ?? Number(/API Error: (\d{3})/.exec(message)?.[1]);
  const kind = SIGNED_OUT.test(message) ? "key" : USED_UP.test(message) ? "credit" : kindOf(status, message);
  throw new Failure(kind, message, {
    spend: spend.cost ? spend : undefined,
    maybeRequest: CRASH_STATUSES.includes(status),
  });
}
