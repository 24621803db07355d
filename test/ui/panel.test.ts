import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "mocha";
import type { Ending, TimedEvent } from "../../src/record/events";
import type { RunState } from "../../src/record/state";
import { versionName } from "../../src/reports/names";
import { scoreText } from "../../src/reports/scores";
import { simulate } from "../bench/arena/simulate";
import { WORLDS, type WorldSettings } from "../bench/arena/worlds";
import { accessibilityFaults } from "../support/editor/accessibility";
import { temporaryFolder } from "../support/editor/folders";
import { launchEditor, type Editor } from "../support/editor/launch";
import { largeRun } from "../support/largeRun";
import { saveRun } from "../support/savedRuns";
import { until } from "../support/until";

const TABS = ["Frontier", "Progress", "Lineage", "Compare", "Slices", "Iterations"];

const nameOf = (id: string) => versionName({}, id);
const isKeptMerge = ({ origin, admitted }: RunState["candidates"][number]) => admitted && origin === "merge";

/** So that a change to the search leaves these tests a run with all that they look at. */
async function firstRunIn(world: WorldSettings, suits: (state: RunState) => boolean) {
  for (let seed = 1; seed <= 30; seed++) {
    const events: TimedEvent[] = [];
    const { state } = await simulate(world, seed, {}, (event) => events.push(event));
    if (suits(state)) return { state, events };
  }
  throw new Error("No simulated run suits.");
}

describe("the panel, on simulated runs,", () => {
  let editor: Editor;
  let state: RunState;
  const folders: Record<string, string> = {};
  const panel = () => editor.workbench.panel();
  const selected = () => panel().locator("aside h2");
  const open = async (name: string) => {
    // A page that has the focus takes it back a moment after a palette closes, which would close the next one.
    await editor.workbench.openFile("prompt.md");
    await editor.workbench.runCommand("GEPA: Open a Saved Run");
    await editor.workbench.choose("Which run?", new RegExp(`^${name}$`));
    await editor.workbench.tab(`GEPA: ${name}`).waitFor();
  };
  const passesAxe = async () => assert.deepEqual(await accessibilityFaults(panel()), []);

  before(async () => {
    const confirmed = await firstRunIn(
      WORLDS.typical,
      ({ verdict, noise, candidates }) =>
        verdict?.status === "confirmed" && noise! > 0 && candidates.some(isKeptMerge),
    );
    const unlucky = await firstRunIn(
      WORLDS["only-luck-hard"],
      ({ verdict }) => verdict?.status === "unconfirmed",
    );
    const { events } = confirmed;
    state = confirmed.state;
    const workspace = temporaryFolder({ "prompt.md": state.candidates[0].components.prompt });
    writeFileSync(join(workspace, "arena"), "a row\n".repeat(400));
    const ended = (count: number, ending: Ending): TimedEvent[] => [
      ...events.slice(0, count),
      { at: events[count].at, event: { type: "ended", ending } },
    ];
    const runs = {
      confirmed: events,
      unconfirmed: unlucky.events,
      interrupted: events.slice(0, 600),
      paused: ended(600, { status: "stopped", stopReason: "outage", error: "The endpoint is down." }),
      failed: ended(8, { status: "failed", stopReason: "error", error: "The key was refused. Set another." }),
      crowded: [...largeRun(300, 4, 3)],
      empty: ended(1, { status: "stopped", stopReason: "user" }),
    };
    for (const [name, own] of Object.entries(runs)) folders[name] = saveRun(workspace, name, own);
    editor = await launchEditor({ workspace });
  });
  after(() => editor.close());

  it("shows the scores of the last of 300 candidates, and reaches a mark that is covered", async () => {
    await open("crowded");
    const line = panel().getByRole("row").filter({ hasText: "version 299" });
    await line.waitFor();
    assert.equal(await line.locator(".cell:not(.waiting)").count(), 3);
    const marks = panel().getByRole("listbox", { name: "Versions by" });
    await marks.getByRole("option", { name: "version 299: " }).waitFor();
    const ids = await marks.getByRole("option").evaluateAll((all) => all.map(({ id }) => id));
    const covered = Array.from({ length: 300 }, (_, at) => at).find((at) => !ids.includes(`mark-c${at}`))!;
    for (let step = 0; step <= covered; step++) {
      await marks.press("ArrowRight");
      await marks.getByRole("option", { name: `${nameOf(`c${step}`)}: `, selected: true }).waitFor();
    }
    await editor.workbench.screenshot("panel-crowded");
  });

  it("draws the far end of a long lineage once it is scrolled to", async () => {
    const scrollTo = (top: number) =>
      panel()
        .locator(".lineage")
        .evaluate((box, to) => box.scrollTo(0, to), top);
    await editor.workbench.panelTab("Lineage");
    const leader = panel().getByRole("option", { name: "version 299: " });
    await panel().getByRole("button", { name: "Close" }).click();
    await scrollTo(0);
    await panel().getByRole("option", { name: "your prompt: " }).waitFor();
    assert.equal(await leader.count(), 0);
    await scrollTo(100_000);
    await leader.waitFor();
    await editor.workbench.screenshot("panel-lineage-end");
    await editor.workbench.panelTab("Frontier");
  });

  it("says how good it is, whether to trust that, and what it cost, with one button", async () => {
    await open("confirmed");
    await editor.workbench.result("Yes, it is better");
    const { fixed, broken, scores } = state.verdict!;
    const [before, after] = scores!.map((score) => scoreText(score, "percent"));
    assert.equal(
      await panel().locator(".scores").textContent(),
      `${before} your prompt → ${after} ${nameOf(state.leaderId!)}`,
    );
    await panel().locator(".measured").getByText(`${fixed} fixed, ${broken} broken`).waitFor();
    await panel()
      .locator(".cost")
      .getByText(`$${state.usage.knownCost.toFixed(2)}`)
      .waitFor();
    const box = async (part: string) => (await panel().locator(`.gain svg .${part}`).boundingBox())!;
    assert.ok((await box("zero")).x < (await box("interval")).x);
    await editor.workbench.screenshot("panel-confirmed");
    assert.deepEqual(await panel().locator(".primary, .secondary").allTextContents(), ["Review changes"]);
    await panel()
      .locator(".strengths li", { hasText: "Best in the search." })
      .getByRole("button", { name: nameOf(state.leaderId!), exact: true })
      .waitFor();
  });

  it("is really inspected by axe, which finds a button with no name", async () => {
    const main = panel().locator("main");
    await main.evaluate((node) => node.insertAdjacentHTML("beforeend", '<button id="nameless"></button>'));
    const faults = await accessibilityFaults(panel());
    await main.locator("#nameless").evaluate((node) => node.remove());
    assert.match(faults.join("\n"), /^button-name: <button id="nameless">/m);
  });

  it("links every view by one selection", async () => {
    const { id, iteration } = state.candidates.find(isKeptMerge)!;
    await editor.workbench.panelTab("Lineage");
    await panel()
      .getByRole("option", { name: `${nameOf(id)}: ` })
      .locator("circle")
      .click({ force: true });
    await selected().getByText(nameOf(id), { exact: true }).waitFor();
    for (const tab of ["Progress", "Frontier"])
      await (
        await editor.workbench.panelTab(tab)
      )
        .getByRole("option", { name: `${nameOf(id)}: `, selected: true })
        .waitFor();
    await panel().locator(".candidate.selected strong").getByText(nameOf(id), { exact: true }).waitFor();
    await editor.workbench.panelTab("Compare");
    await panel()
      .getByText(`${nameOf(id)} is better on`)
      .waitFor();
    await editor.workbench.panelTab("Iterations");
    await panel()
      .locator(".iteration.selected .number")
      .getByText(String(iteration), { exact: true })
      .waitFor();
  });

  it("plots any two objectives", async () => {
    await editor.workbench.panelTab("Frontier");
    await panel().getByRole("listbox", { name: "Versions by score and length" }).waitFor();
    await panel().getByLabel("Plot").selectOption("length");
    await panel().getByLabel("against").selectOption("score");
    await panel().getByRole("listbox", { name: "Versions by length and score" }).waitFor();
  });

  it("works by keyboard, from the tabs to a cell and a diff", async () => {
    const { page, workbench } = editor;
    await panel().getByRole("button", { name: "Close" }).click();
    await panel().getByRole("tab", { name: "Frontier" }).press("ArrowLeft");
    await panel().getByRole("tab", { name: "Iterations", selected: true }).press("ArrowRight");
    const grid = panel().getByRole("grid");
    await until(async () => {
      await page.keyboard.press("Tab");
      assert.ok(
        await grid.evaluate((element) => element === document.activeElement),
        "The grid lacks the focus.",
      );
    });
    const second = state.candidates.filter(({ admitted }) => admitted)[1].id;
    for (const [key, title] of [
      ["ArrowDown", /^your prompt$/],
      ["ArrowRight", /^your prompt on arena, line/],
      ["ArrowDown", new RegExp(`^${nameOf(second)} on arena`)],
    ] as const) {
      await page.keyboard.press(key);
      await selected().getByText(title).waitFor();
    }
    await page.keyboard.press("Escape");
    await selected().waitFor({ state: "hidden" });
    for (const title of ["your prompt", nameOf(second)]) {
      await page.keyboard.press("ArrowDown");
      await selected().getByText(title, { exact: true }).waitFor();
    }
    await page.keyboard.press("End");
    await panel()
      .locator(`[aria-colindex="${await grid.getAttribute("aria-colcount")}"][aria-selected="true"]`)
      .waitFor();
    await page.keyboard.press("Enter");
    await workbench.tab(`review ${nameOf(second)}`).waitFor();
  });

  it("shows two candidates side by side where they differ, and opens a row at its line", async () => {
    await editor.workbench.panelTab("Compare");
    await panel().getByRole("combobox").first().selectOption(state.leaderId!);
    await panel()
      .getByText(`${nameOf(state.leaderId!)} is better on`)
      .waitFor();
    const row = panel().locator(".difference").first();
    assert.match(
      (await row.locator(".sides strong").allTextContents()).join(" "),
      new RegExp(`^your prompt .*${nameOf(state.leaderId!)}$`),
    );
    const place = row.getByRole("button", { name: /line \d+/ });
    const line = /line (\d+)/.exec(await place.innerText())![1];
    await place.click();
    await editor.workbench.editor("arena").waitFor();
    await editor.workbench.statusBarItem(`Ln ${line}, Col 1`).waitFor();
  });

  it("comes back after a reload, at the same tab and selection", async () => {
    await editor.workbench.reload();
    await panel().getByRole("tab", { name: "Compare", selected: true }).waitFor();
    await selected().getByText(nameOf(state.leaderId!), { exact: true }).waitFor();
    await panel().getByRole("button", { name: "Close" }).click();
  });

  for (const [name, next] of Object.entries({
    unconfirmed: /^(Keep your prompt|Accept only)/,
    interrupted: /^Resume to go on/,
    paused: /^Mend the cause, then resume/,
    failed: /^Mend the cause, then resume/,
    empty: /^Resume to go on/,
  }))
    it(`says what to do next with a run that is ${name}`, async () => {
      await open(name);
      await panel().locator(".next").getByText(next).waitFor();
      if (name !== "unconfirmed") await panel().locator(".primary", { hasText: "Resume" }).waitFor();
      await editor.workbench.screenshot(`panel-${name}`);
      await passesAxe();
    });

  for (const [theme, width] of [
    ["Light Modern", 1800],
    ["Dark Modern", 1440],
    ["Dark High Contrast", 1000],
    ["Light High Contrast", 1000],
  ] as const)
    it(`passes axe on every tab in ${theme}, and needs no scrolling sideways`, async () => {
      await editor.page.setViewportSize({ width, height: 1100 });
      await open("confirmed");
      await editor.workbench.setTheme(theme);
      await editor.workbench.result("Yes, it is better");
      for (const tab of TABS) {
        await editor.workbench.panelTab(tab);
        if (tab === "Iterations") await panel().locator(".iteration .cell").first().click();
        await panel().getByRole("tabpanel").locator("li, tbody tr").first().waitFor();
        if (width === 1000)
          await panel()
            .getByRole("tablist")
            .evaluate((tabs) => tabs.scrollIntoView());
        await editor.workbench.screenshot(`panel-${theme.replaceAll(" ", "-")}-${tab}`);
        await passesAxe();
        const [inside, outside] = await panel()
          .locator("main")
          .evaluate(({ scrollWidth, clientWidth }) => [scrollWidth, clientWidth]);
        assert.equal(inside, outside);
        if (width === 1000) assert.ok(outside <= 350, `It is ${outside} pixels wide.`);
      }
      await panel().getByRole("button", { name: "Close" }).click();
    });

  it("says so when its run is gone after a reload", async () => {
    rmSync(folders.confirmed, { recursive: true });
    await editor.workbench.reload();
    await panel()
      .getByText(/there is no run here.*Optimize this prompt/)
      .waitFor();
    await passesAxe();
  });
});
