import { setTimeout as sleep } from "node:timers/promises";
import type { Locator } from "playwright-core";
import { buildVsix } from "../../scripts/tools/build";
import type { TimedEvent } from "../../src/record/events";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor, type Editor } from "../support/editor/launch";
import { largeRun } from "../support/largeRun";
import { saveRun } from "../support/savedRuns";

const ROWS = 1000;
const SETTLE_MS = 2000;
const TABS = ["Progress", "Lineage", "Compare", "Iterations", "Frontier"];
/** A raced candidate has run some 50 rows. The small run shows what VS Code takes to open any page. */
const RUNS = { "5 candidates": [5, 50], "500, raced": [500, 50], "500, every cell": [500, ROWS] };

/** Candidates by 1,000 rows, in the real editor. Times are from a click to the frame that shows its result. */
export async function panelSpeed() {
  await buildVsix();
  const table = {};
  for (const [name, [candidates, rowsRun]] of Object.entries(RUNS)) {
    const workspace = temporaryFolder({ "prompt.md": "seed" });
    const editor = await launchEditor({ workspace });
    table[name] = await measure(editor, largeRun(candidates, ROWS, rowsRun)).finally(editor.close);
  }
  return table;
}

async function measure({ workbench, page, workspace }: Editor, events: Iterable<TimedEvent>) {
  const panel = workbench.panel();
  const timeOpening = async (target: Locator) => {
    await target.hover();
    const started = Date.now();
    await target.click();
    // Asking often would slow the editor, and the page knows when it was first drawn.
    await sleep(SETTLE_MS);
    await panel.locator(".heatmap .cell").first().waitFor({ timeout: 120_000 });
    await sleep(SETTLE_MS);
    const drawn = await panel
      .locator("body")
      .evaluate(
        () => performance.timeOrigin + performance.getEntriesByName("first-contentful-paint")[0].startTime,
      );
    return Math.round(drawn - started);
  };
  const openSaved = async (name: string) => {
    await workbench.runCommand("GEPA: Open a Saved Run");
    return timeOpening(workbench.quickPickItem(`-${name}-`));
  };

  // The first webview of a window has more to load.
  saveRun(workspace, "first", largeRun(2, ROWS, 1));
  await workbench.openFile("prompt.md");
  await openSaved("first");
  await workbench.tab("GEPA: ").click({ button: "middle" });
  saveRun(workspace, "timed", events);
  await sleep(SETTLE_MS);
  const fromDisk = await openSaved("timed");
  await workbench.screenshot("bench-panel");
  await panel.locator('.heatmap .cell[style*="--level: 1"]').first().waitFor();

  // A hidden page is dropped, so showing it again builds it anew from the run in memory.
  await workbench.tab("GEPA: ").click();
  await sleep(SETTLE_MS);
  await workbench.runCommand("File: New Untitled Text File");
  await page.locator("iframe.webview:visible").waitFor({ state: "hidden" });
  const opens = await timeOpening(workbench.tab("GEPA: "));

  const [cells, tabs]: number[][] = [[], []];
  for (let count = 0; count < 21; count++)
    cells.push(
      await panel
        .locator(".heatmap .cell")
        .nth(7 * count)
        .evaluate(timeClick, "aside"),
    );
  for (const tab of TABS)
    tabs.push(await panel.getByRole("tab", { name: tab }).evaluate(timeClick, '[role="tabpanel"]'));
  cells.sort((one, other) => one - other);
  return {
    "opens ms": opens,
    "from disk ms": fromDisk,
    "cell, median ms": cells[10],
    "cell, slowest ms": cells.at(-1),
    "tabs ms": tabs.join(", "),
  };
}

/** Runs in the page. */
async function timeClick(element: HTMLElement, changing: string): Promise<number> {
  const [started, before] = [performance.now(), document.querySelector(changing)?.textContent];
  element.click();
  while ([before, "", undefined].includes(document.querySelector(changing)?.textContent))
    await new Promise(requestAnimationFrame);
  await new Promise((resolve) => setTimeout(resolve));
  return Math.round(performance.now() - started);
}
