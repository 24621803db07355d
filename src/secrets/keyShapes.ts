import { rules } from "@secretlint/secretlint-rule-preset-recommend";

type Rule = (typeof rules)[number];
type Context = Parameters<Rule["create"]>[0];
type Source = Parameters<NonNullable<ReturnType<Rule["create"]>["file"]>>[0];

interface Finding {
  range: readonly [start: number, end: number];
  /** What the rule would put into its message. */
  message: Record<string, unknown>;
}

const findings: Finding[] = [];
// The rules are called directly: secretlint's core is asynchronous, and its profiler keeps every call for good.
const context = {
  createTranslator:
    () =>
    (_: string, values = {}) =>
      values,
  report: (finding: Finding) => findings.push(finding),
  // A `secretlint-disable` in the text hides nothing from us.
  ignore: () => undefined,
} as unknown as Context;
const scanners = rules.map((rule) => rule.create(context, {}));

/** Whatever in a text has the shape of a known service's key. */
export function keysIn(text: string): string[] {
  const source = { content: text, filePath: "text.txt", ext: ".txt" } as Source;
  for (const scanner of scanners) void scanner.file?.(source);
  return findings.splice(0).map(({ range: [start, end], message }) => {
    // AWS's range begins at the key's name, so the message is surer.
    const quoted = Object.values(message).find(
      (value): value is string =>
        typeof value === "string" && value.length === end - start && text.includes(value),
    );
    return quoted ?? text.slice(start, end);
  });
}
