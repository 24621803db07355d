import * as z from "zod";

const dollars = z.number().nonnegative().nullish().catch(undefined);

export const usageSchema = z.object({
  prompt_tokens: z.number().nullish(),
  completion_tokens: z.number().nullish(),
  total_tokens: z.number().nullish(),
  prompt_tokens_details: z.object({ cached_tokens: z.number().nullish() }).nullish(),
  cost: dollars,
  is_byok: z.boolean().nullish().catch(undefined),
  cost_details: z.object({ upstream_inference_cost: dollars }).nullish().catch(undefined),
});

export type Usage = z.infer<typeof usageSchema>;

/** With the user's own upstream key, OpenRouter's `cost` is only its fee. Otherwise the upstream cost is part of it. */
export function reportedCost({ cost, is_byok: isByok, cost_details: details }: Usage = {}):
  number | undefined {
  const upstream = details?.upstream_inference_cost ?? undefined;
  const isOwnKey = isByok ?? (upstream ?? 0) > (cost ?? 0);
  if (!isOwnKey) return cost ?? undefined;
  return upstream === undefined ? undefined : upstream + (cost ?? 0);
}
