import type { Provider } from "./providers";

export interface Tokens {
  input: number;
  /** Part of `input`. */
  cached?: number;
  /** Part of `input`, which Anthropic bills higher for putting it in its cache. */
  written?: number;
  output: number;
  searches?: number;
}

/** US dollars for a call. */
export type Price = (tokens: Tokens) => number;

/** The user's price for a model, else the public one, else undefined. */
export async function priceOf(provider: Provider, model: string): Promise<Price | undefined> {
  const configured = provider.prices?.[model];
  if (configured) return ({ input, output }) => (input * configured.input + output * configured.output) / 1e6;
  if (provider.free) return () => 0;
  if (!provider.priceList) return undefined;

  const { calcPrice } = await import("@pydantic/genai-prices");
  const listed = ({ input, cached = 0, written, output, searches }: Tokens): number | undefined =>
    calcPrice(
      {
        input_tokens: input,
        cache_read_tokens: Math.min(cached, input),
        cache_write_tokens: written,
        output_tokens: output,
        web_searches: searches,
      },
      model,
      {
        providerId: provider.priceList,
      },
    )?.total_price;
  return listed({ input: 1, output: 1 }) === undefined ? undefined : (tokens) => listed(tokens) ?? 0;
}
