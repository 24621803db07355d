import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { ROOT } from "../../../scripts/tools/paths";

type Text = string | RegExp;

const TEXT_INPUT = ".native-edit-context, textarea.inputarea";

/** VS Code as a user sees it. Every selector of its markup lives here. */
export class Workbench {
  constructor(readonly page: Page) {}

  async ready() {
    await this.page.locator(".explorer-folders-view").waitFor({ timeout: 90_000 });
    // A palette or menu opened before this mark lacks the extensions' commands, and never gains them.
    await this.page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.runCommand("Developer: Reload Window")]);
    await this.ready();
  }

  /** Opens a file by its path in the workspace, through the Explorer. */
  async openFile(path: string) {
    await (await this.revealInExplorer(path)).dblclick();
    // It opens in whichever group is active, which may be its second editor.
    const editor = this.editors(path).and(this.page.locator(".editor-group-container.active *"));
    await editor.locator(".view-line").first().waitFor({ state: "attached" });
    // Where the first click is still opening the file, the second leaves the focus in the Explorer.
    await editor.locator(TEXT_INPUT).first().focus();
    await this.focusedEditor(path).waitFor();
  }

  focusedEditor(path: string): Locator {
    return this.editors(path).and(this.page.locator(".focused"));
  }

  /** A file's ordinary editor, when it is showing. */
  editor(path: string): Locator {
    return this.editors(path).first();
  }

  /** The whole text of an editor that is showing, unsaved edits included. */
  async editorText(path: string): Promise<string> {
    return this.copyAll(this.editor(path));
  }

  /** The lines in view of the report that is showing. */
  report(text: Text): Locator {
    return this.page.locator('.monaco-editor[data-uri^="gepa-report:"]:visible .view-lines', {
      hasText: text,
    });
  }

  /** A row of the Testing view, by its name for a screen reader, which holds its state. */
  test(name: Text): Locator {
    return this.page.locator(".test-explorer").getByRole("treeitem", { name });
  }

  /** A row of the Runs view. */
  run(text: Text): Locator {
    return this.page.getByRole("tree", { name: "GEPA Runs" }).getByRole("treeitem").filter({ hasText: text });
  }

  /** A row of the Prompts view. */
  prompt(text: Text): Locator {
    return this.page
      .getByRole("tree", { name: "GEPA Prompts" })
      .getByRole("treeitem")
      .filter({ hasText: text });
  }

  /** Waits for a question, and picks an answer to it. */
  async choose(question: Text, answer: Text) {
    await this.waitForQuickInput(question);
    await this.pick(answer);
  }

  /** Waits for a question, and types the answer. */
  async reply(question: Text, answer: string) {
    await this.waitForQuickInput(question);
    await this.answer(answer);
  }

  diff(): Locator {
    return this.page.locator(".monaco-diff-editor:visible");
  }

  /** The whole text of the new side of the diff that is showing. */
  async diffText(): Promise<string> {
    return this.copyAll(this.diff().locator(".editor.modified"));
  }

  tab(name: Text): Locator {
    return this.page.locator(".tabs-container .tab", { hasText: name });
  }

  /** Clicks the start of the first line, or of the line with some text. A selection there survives. */
  async rightClickInEditor(path: string, lineText?: Text) {
    const line = this.editor(path).locator(".view-line", { hasText: lineText }).first();
    await line.click({ button: "right", position: { x: 4, y: 8 } });
    await this.page.getByRole("menu").first().waitFor();
  }

  /** Selects the first of these words. It goes by keyboard, since a line is drawn anew when it is coloured. */
  async select(path: string, words: string) {
    await this.putCursorAt(path, words);
    for (let count = 0; count < words.length; count++) await this.page.keyboard.press("Shift+ArrowRight");
    await this.statusBarItem(`(${words.length} selected)`).waitFor();
  }

  /** Opens the context menu with the cursor before the first of these words. */
  async openMenuAt(path: string, words: string) {
    await this.putCursorAt(path, words);
    await this.page.keyboard.press("Shift+F10");
    await this.page.getByRole("menu").first().waitFor();
  }

  async rightClickInExplorer(path: string) {
    await (await this.revealInExplorer(path)).click({ button: "right" });
    await this.page.getByRole("menu").first().waitFor();
  }

  menuItem(label: Text): Locator {
    return this.page.getByRole("menu").getByRole("menuitem", { name: label });
  }

  async chooseMenuItem(label: Text) {
    // A menu ignores clicks for a moment after it opens, but never the keyboard.
    await this.menuItem(label).hover();
    await this.menuItem(label).and(this.page.locator(".focused > *")).waitFor();
    await this.page.keyboard.press("Enter");
  }

  /** Runs a command by its title in the palette, such as `View: Close Editor`. */
  async runCommand(title: string) {
    await this.page.keyboard.press("F1");
    await this.input.fill(`>${title}`);
    await this.quickPickItem(title).click();
  }

  /** Waits until the quick pick or input box with this title, placeholder or prompt is showing. */
  async waitForQuickInput(text: Text) {
    const heading = this.quickInput.locator(".quick-input-title, .quick-input-message", { hasText: text });
    await heading.or(this.quickInput.getByPlaceholder(text)).filter({ visible: true }).first().waitFor();
  }

  /** The first row in view whose label has this text. */
  quickPickItem(label: Text): Locator {
    return this.quickPickRows.filter({ has: this.page.locator(".label-name", { hasText: label }) }).first();
  }

  /** The labels of the rows in view, once there is one. */
  async quickPickItems(): Promise<string[]> {
    await this.quickPickRows.first().waitFor();
    // The list recycles its rows, so their order in the page is not the order on screen.
    return this.quickPickRows.evaluateAll((rows) =>
      rows
        .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
        .map((row) => row.querySelector(".label-name")?.textContent?.trim() ?? ""),
    );
  }

  async pick(label: Text) {
    await this.quickPickItem(label).click();
  }

  /** For a row that may be out of view. */
  async filterAndPick(label: string) {
    await this.input.fill(label);
    await this.pick(label);
  }

  /** Types into the quick input that is showing. Wait for the right one first. */
  async answer(text: string) {
    await this.input.fill(text);
    await this.input.press("Enter");
  }

  async cancelQuickInput() {
    await this.input.press("Escape");
    await this.quickInput.waitFor({ state: "hidden" });
  }

  get quickInput(): Locator {
    return this.page.locator(".quick-input-widget");
  }

  notification(text: Text): Locator {
    return this.page.locator(".notification-list-item:visible", { hasText: text });
  }

  notificationButton(text: Text, label: string): Locator {
    return this.notification(text).getByRole("button", { name: label, exact: true });
  }

  /** The text of every question and notification that is showing. */
  messages(): Promise<string[]> {
    return this.quickInput
      .or(this.notification(""))
      .or(this.dialog())
      .filter({ visible: true })
      .allInnerTexts();
  }

  dialog(text?: Text): Locator {
    return this.page.locator(".monaco-dialog-box", { hasText: text });
  }

  dialogButton(label: string): Locator {
    return this.dialog().getByRole("button", { name: label, exact: true });
  }

  statusBarItem(text: Text): Locator {
    return this.page.locator(".statusbar-item", { hasText: text });
  }

  /** Only links: while lenses are being refreshed, VS Code shows the old titles as text that can't be clicked. */
  codeLens(text: Text): Locator {
    return this.page.locator(".codelens-decoration a:visible", { hasText: text });
  }

  /** A lens that has no command. */
  codeLensLabel(text: Text): Locator {
    return this.page.locator(".codelens-decoration > span:visible", { hasText: text });
  }

  walkthroughButton(label: string): Locator {
    return this.page.locator(".getting-started-step.expanded").getByRole("button", { name: label });
  }

  /** A step of the walkthrough that is showing, once it is ticked. */
  doneStep(title: string): Locator {
    return this.page.locator(".getting-started-step", {
      hasText: title,
      has: this.page.locator(".codicon.complete"),
    });
  }

  /** The page of the webview that is showing. */
  panel() {
    return this.page.frameLocator("iframe.webview.ready:visible").frameLocator("#active-frame");
  }

  /** Waits until the top of the panel says this. */
  async result(text: string | RegExp, timeout?: number) {
    await this.panel().locator(".verdict").filter({ hasText: text }).waitFor({ timeout });
  }

  /** Opens a tab of the panel, and returns the panel. */
  async panelTab(name: string) {
    await this.panel().getByRole("tab", { name }).click();
    return this.panel();
  }

  /** Takes a theme's label in the picker, such as `Dark Modern` or `Light High Contrast`. */
  async setTheme(name: string) {
    await this.runCommand("Preferences: Color Theme");
    await this.waitForQuickInput(/Select Color Theme/);
    await this.filterAndPick(name);
    await this.quickInput.waitFor({ state: "hidden" });
  }

  /** Saves out/screenshots/NAME.png and returns its path. */
  async screenshot(name: string): Promise<string> {
    const path = join(ROOT, "out", "screenshots", `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  private editors(path: string): Locator {
    return this.page.locator(`.editor-instance > .monaco-editor[data-uri$="/${encodeURI(path)}"]:visible`);
  }

  private get input(): Locator {
    return this.quickInput.locator(".quick-input-box input");
  }

  private get quickPickRows(): Locator {
    return this.quickInput.locator(".quick-input-list .monaco-list-row:visible");
  }

  private async putCursorAt(path: string, words: string) {
    const text = await this.editorText(path);
    if (!text.includes(words)) throw new Error(`${path} lacks "${words}".`);
    const above = text.slice(0, text.indexOf(words)).split("\n");
    const [line, column] = [above.length, above.at(-1)!.length + 1];
    // In VS Code 1.90, an earlier context menu may have made the panel's group the active one.
    await this.editor(path)
      .locator(".view-line")
      .first()
      .click({ position: { x: 4, y: 8 } });
    await this.page.keyboard.press("Control+g");
    await this.answer(`:${line}:${column}`);
    await this.quickInput.waitFor({ state: "hidden" });
    await this.statusBarItem(`Ln ${line}, Col ${column}`).waitFor();
    await this.editor(path).and(this.page.locator(".focused")).waitFor();
  }

  /** Only the lines in view are in the page, so this selects all, copies, and puts the cursor back. */
  private async copyAll(editor: Locator): Promise<string> {
    await editor.locator(TEXT_INPUT).first().focus();
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    for (const key of ["a", "c", "u"]) await this.page.keyboard.press(`ControlOrMeta+${key}`);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  private async revealInExplorer(path: string): Promise<Locator> {
    const names = path.split("/");
    const row = (depth: number) =>
      this.page
        .locator(`.explorer-folders-view .monaco-list-rows > .monaco-list-row[aria-level="${depth}"]`)
        .filter({
          has: this.page.locator(`.monaco-icon-label[aria-label*="/${names.slice(0, depth).join("/")}"]`),
        })
        .filter({ has: this.page.getByText(names[depth - 1], { exact: true }) });
    for (let depth = 1; depth < names.length; depth++) {
      if ((await row(depth).getAttribute("aria-expanded")) === "false") await row(depth).click();
    }
    return row(names.length);
  }
}
