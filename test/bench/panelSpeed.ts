import { buildVsix } from "../../scripts/tools/build";
import type { RunEvent, TimedEvent } from "../../src/engine/events";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor } from "../support/editor/launch";
import { saveRun } from "../support/savedRuns";
import { uniform } from "./arena/chance";

const [CANDIDATES, ROWS] = [500, 1000];
/** The rows that each candidate has run: about as many as a race takes, and all. */
const RUNS = { raced: 50, full: ROWS };
const TABS = ["Progress", "Lineage", "Compare", "Iterations", "Frontier"];

/** 500 candidates by 1,000 rows, in the real editor. Times are from the click to the next frame that shows the result. */
export async function panelSpeed() {
  await buildVsix();
  const workspace = temporaryFolder({ "prompt.md": "seed" });
  for (const [name, rowsRun] of Object.entries({ small: 1, ...RUNS }))
    saveRun(workspace, name, eventsOf(rowsRun));
  const { workbench, page, close } = await launchEditor({ workspace });
  const panel = workbench.panel();
  const fromDisk = async (name: string) => {
    await workbench.runCommand("GEPA: Open a Saved Run");
    await workbench.quickPickItem(`-${name}-`).waitFor();
    const started = performance.now();
    await workbench.pick(`-${name}-`);
    await workbench.tab(`GEPA: ${name}`).waitFor({ timeout: 120_000 });
    await panel.locator(".strengths").waitFor();
    await panel.locator(".heatmap .cell").first().waitFor();
    return Math.round(performance.now() - started);
  };
  try {
    await workbench.openFile("prompt.md");
    await fromDisk("small");
    const table = {};
    for (const name of Object.keys(RUNS)) {
      await workbench.tab("GEPA: ").click({ button: "middle" });
      const loaded = await fromDisk(name);
      await workbench.screenshot(`bench-${name}`);

      // A hidden page is dropped, so showing it again builds it anew from the run in memory.
      await workbench.tab("GEPA: ").click();
      await page.keyboard.press("ControlOrMeta+n");
      await page.locator("iframe.webview:visible").waitFor({ state: "hidden" });
      const started = performance.now();
      await workbench.tab("GEPA: ").click();
      await panel.locator(".heatmap .cell").first().waitFor();
      const opened = Math.round(performance.now() - started);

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
      table[name] = {
        ...{ "panel opens ms": opened, "with reading the journal ms": loaded },
        ...{
          "cell, median ms": cells[10],
          "cell, slowest ms": cells.at(-1),
          "slowest tab ms": Math.max(...tabs),
        },
      };
    }
    return table;
  } finally {
    await close();
  }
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

function* eventsOf(rowsRun: number): Generator<TimedEvent> {
  const timed = (event: RunEvent) => ({ at: 0, event });
  const rowIds = Array.from({ length: ROWS }, (_, at) => `row${at}`);
  yield timed({
    type: "started",
    setup: {
      ...{
        strategy: "default",
        frontier: "instance",
        sparse: rowsRun < ROWS,
        basis: "inputs",
        sealedRows: 0,
      },
      ...{ mode: "multi-task", limits: { maxIterations: CANDIDATES }, drafted: [], range: [0, 1] },
    },
  });
  yield timed({ type: "planned", validationRowIds: rowIds });
  for (const [at, id] of rowIds.entries())
    yield timed({
      type: "rowUsed",
      row: { id, value: { input: `Input ${at}` }, file: "rows.csv", line: at + 2 },
    });
  for (let iteration = 0; iteration < CANDIDATES; iteration++) {
    const [id, parentId] = [iteration, Math.floor(iteration * uniform("parent", iteration) ** 0.1)].map(
      (at) => `c${at}`,
    );
    const components = { prompt: `seed${"\nA rule.".repeat(iteration / 10)}` };
    const descent = iteration
      ? { parents: [parentId], origin: "reflection" as const }
      : { parents: [], origin: "seed" as const };
    if (iteration) yield timed({ type: "iterationStarted", iteration, parentId });
    yield timed({ type: "proposed", iteration, candidate: { id, components, ...descent } });
    for (let count = 0; count < rowsRun; count++) {
      const rowId = rowIds[(37 * iteration + count) % ROWS];
      const score = Number(uniform(id, rowId) < 0.4 + iteration / 1200);
      const outcome = { status: "scored" as const, score, output: "An answer.", diagnostics: {} };
      yield timed({ type: "evaluated", iteration, candidateId: id, rowId, outcome });
    }
    yield timed({ type: "admitted", candidateId: id });
    if (iteration % 50 === 49) yield timed({ type: "led", candidateId: id });
    if (iteration)
      yield timed({ type: "iterationEnded", iteration, result: "kept", reason: "It joined the pool." });
  }
  yield timed({ type: "ended", ending: { status: "stopped", stopReason: "user" } });
}
