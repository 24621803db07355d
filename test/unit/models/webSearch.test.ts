import assert from "node:assert/strict";
import { useProviders } from "./hosted";

describe("web search on mocks:", () => {
  const at = useProviders();

  const cited = { url: "https://docs.invalid/a", title: "A" };
  const searches: [string, path: string, reply: object, cost: number][] = [
    [
      "openai/gpt-5",
      "/v1/responses",
      {
        output: [
          { type: "web_search_call" },
          { type: "message", content: [{ text: "Notes", annotations: [cited, cited] }] },
        ],
        usage: { input_tokens: 0, output_tokens: 0 },
      },
      0.01,
    ],
    [
      "anthropic/claude-sonnet-4-5",
      "/v1/messages",
      {
        content: [
          { type: "server_tool_use" },
          { text: "No", citations: null },
          { text: "tes", citations: [cited] },
        ],
        usage: { input_tokens: 0, output_tokens: 0, server_tool_use: { web_search_requests: 2 } },
      },
      0.02,
    ],
    [
      "gemini/gemini-2.5-pro",
      "/v1beta/models/gemini-2.5-pro:generateContent",
      {
        candidates: [
          {
            content: { parts: [{ text: "Notes" }] },
            groundingMetadata: {
              webSearchQueries: ["a"],
              groundingChunks: [{ web: { uri: cited.url, title: "A" } }],
            },
          },
        ],
        usageMetadata: {},
      },
      0.035,
    ],
    [
      "openrouter/a/m",
      "/api/v1/chat/completions",
      {
        choices: [{ message: { content: "Notes", annotations: [{ url_citation: cited }] } }],
        usage: { cost: 0.5 },
      },
      0.5,
    ],
  ];
  for (const [name, path, reply, cost] of searches) {
    it(`${name} searches the web at ${path}, and the search is paid for`, async () => {
      const { search, received, context } = await at(name, () => [200, reply]);
      assert.deepEqual(await search!("Why?", context), { text: "Notes", sources: [cited] });
      assert.deepEqual([received[0].url, (context.endings()[0] as { cost: number }).cost], [path, cost]);
      assert.match(JSON.stringify(received[0].body.tools), /search/i);
    });
  }
});
