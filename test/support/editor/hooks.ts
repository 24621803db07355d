import { launched } from "./launch";

export const mochaHooks = {
  /** Says what the editor showed when a test failed, since a timeout alone doesn't. */
  async afterEach(this: Mocha.Context) {
    const { workbench } = launched;
    if (this.currentTest?.state !== "failed" || !workbench || workbench.page.isClosed()) return;
    const picture = await workbench.screenshot(
      `failed-${this.currentTest.title.replace(/\W+/g, "-").slice(0, 30)}`,
    );
    console.log(`On screen (${picture}):`, await workbench.messages());
  },
};
