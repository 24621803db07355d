import * as vscode from "vscode";
import type { CallContext } from "../../ledger/calls";
import { Failure } from "../../ledger/failure";
import { Caller, type Billed } from "../../ledger/retries";
import { PROBE, type CallOptions, type ChatModel, type Message, type Reply } from "../../models/chatModel";
import type { ModelOptions } from "../../models/compatibleModel";
import { editorFailureOf, errorOf } from "../../models/failures";
import { refuseExtras } from "../../models/oneTurn";
import { SILENCE_SECONDS } from "../../models/parameters";
import { withoutReasoning } from "../../models/reasoning";
import { unlessStalled } from "../../models/stall";
import { messageOf, Problem } from "../../problem";

/** The editor's models, each as `vendor/id`. */
export async function editorModels(): Promise<Map<string, vscode.LanguageModelChat>> {
  // A fork may lack this API, or have a stub that gives nothing or throws.
  const { lm } = vscode as { lm?: Partial<typeof vscode.lm> };
  try {
    const models = (await lm?.selectChatModels?.()) ?? [];
    return new Map(models.map((model) => [`${model.vendor}/${model.id}`, model]));
  } catch (error) {
    throw new Problem("input", `This editor did not list its models: ${messageOf(error)}`, {
      action: "chooseModels",
    });
  }
}

/** A model that another extension provides. It reports no tokens or cost. */
export class EditorModel implements ChatModel {
  private readonly caller: Caller;

  private constructor(
    private readonly model: vscode.LanguageModelChat,
    private readonly options: Omit<ModelOptions, "price">,
  ) {
    this.caller = new Caller(options.role, options.who);
  }

  static async find(options: Omit<ModelOptions, "price">): Promise<EditorModel> {
    const models = await editorModels();
    const model = models.get(options.model);
    if (model) return new EditorModel(model, options);
    const others = models.size ? `It has ${[...models.keys()].slice(0, 8).join(", ")}.` : "It has none.";
    throw new Problem("input", `${options.who} is not among this editor's models. ${others}`, {
      action: "chooseModels",
    });
  }

  async complete(
    messages: readonly Message[],
    context: CallContext,
    options: CallOptions = {},
  ): Promise<Reply> {
    const { who, endpoint, generation } = this.options;
    refuseExtras(
      messages,
      vscode.LanguageModelToolCallPart ? { ...options, tools: undefined } : options,
      who,
    );
    try {
      const sending = (sent: readonly Message[]) => (): Promise<Billed<Reply>> =>
        unlessStalled(generation.timeoutSeconds ?? SILENCE_SECONDS, context.signal, (signal, onLife) =>
          this.send(sent, options, signal, onLife),
        );
      return await this.caller.call(context, undefined, sending(messages), {
        forecast: undefined,
        send: sending(PROBE),
      });
    } catch (error) {
      throw error instanceof Failure ? errorOf(error, who, endpoint) : error;
    }
  }

  private async send(
    messages: readonly Message[],
    { tools }: CallOptions,
    signal: AbortSignal,
    onLife: () => void,
  ): Promise<Billed<Reply>> {
    const cancellation = new vscode.CancellationTokenSource();
    signal.addEventListener("abort", () => cancellation.cancel());
    // There is no system role.
    const turns = messages.map(({ role, content }) =>
      vscode.LanguageModelChatMessage[role === "assistant" ? "Assistant" : "User"](content),
    );
    const request = {
      justification: "GEPA runs and improves your prompt with this model.",
      modelOptions: this.options.generation.parameters,
      tools: tools?.map(({ name, description = "", parameters }) => ({
        name,
        description,
        inputSchema: parameters,
      })),
    };
    const reply: Reply = { text: "", cutOff: false };
    try {
      const { LanguageModelTextPart: Text, LanguageModelToolCallPart: ToolCall } = vscode;
      const response = await this.model.sendRequest(turns, request, cancellation.token);
      // Before VS Code 1.95 a reply is plain text, and has no parts.
      for await (const part of (Text && response.stream) ?? response.text) {
        const words = Text && part instanceof Text ? part.value : part;
        if (typeof words !== "string" || words.trim() !== "") onLife();
        if (typeof part === "string") reply.text += part;
        if (Text && part instanceof Text) reply.text += part.value;
        if (ToolCall && part instanceof ToolCall)
          (reply.toolCalls ??= []).push({ name: part.name, arguments: JSON.stringify(part.input) });
      }
      signal.throwIfAborted();
    } catch (error) {
      const failure = editorFailureOf(error);
      if (failure) throw failure;
      reply.cutOff = true;
    } finally {
      cancellation.dispose();
    }
    return { result: withoutReasoning(reply), spend: { cost: null } };
  }
}
