// What we use of VS Code beyond the oldest version that we ask for. Each may be missing, so each use must check.
// All of it came with 1.95.
import "vscode";

declare module "vscode" {
  export interface PreparedToolInvocation {
    invocationMessage?: string;
    confirmationMessages?: { title: string; message: MarkdownString };
  }

  export interface AgentTool {
    prepareInvocation(call: { input: unknown }): Promise<PreparedToolInvocation>;
    invoke(call: { input: unknown }, token: CancellationToken): Promise<object>;
  }

  export interface LanguageModelChatResponse {
    stream?: AsyncIterable<unknown>;
  }

  export const LanguageModelTextPart: (new (value: string) => { value: string }) | undefined;
  export const LanguageModelToolCallPart:
    (new (...parts: never) => { name: string; input: object }) | undefined;
  export const LanguageModelToolResult: (new (content: object[]) => object) | undefined;

  export namespace lm {
    export const registerTool: ((name: string, tool: AgentTool) => Disposable | undefined) | undefined;
  }
}
