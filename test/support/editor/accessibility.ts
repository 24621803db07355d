import axe from "axe-core";
import type { FrameLocator } from "playwright-core";

/** What axe finds wrong with a webview's page, a line for each element. */
export async function accessibilityFaults(panel: FrameLocator): Promise<string[]> {
  const frame = (await (await panel.locator("body").elementHandle())!.ownerFrame())!;
  // The page's content policy would refuse a script tag.
  await frame.evaluate(`if (!window.axe) { ${axe.source} }`);
  const { violations } = (await frame.evaluate("axe.run(document, { iframes: false })")) as axe.AxeResults;
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 120)} ${failureSummary}`),
  );
}
