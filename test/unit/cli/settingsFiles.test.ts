import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readSettingsFiles } from "../../../src/cli/settingsFiles";
import { Seed } from "../../../src/tasks/build/seed";
import { entriesOf, readProviders, readTask } from "../../../src/tasks/settings/readSettings";
import { temporaryFolder } from "../../support/editor/folders";

const EXAMPLES = fileURLToPath(new URL("../../../examples", import.meta.url));

function read(user: unknown, workspace: unknown) {
  const folder = temporaryFolder({ "user.json": user, ".vscode/settings.json": workspace });
  return readSettingsFiles(folder, { GEPA_USER_SETTINGS: join(folder, "user.json") });
}

const withoutUser = () => ({ GEPA_USER_SETTINGS: join(temporaryFolder(), "absent.json") });

describe("readSettingsFiles", () => {
  it("lays the workspace's settings over the user's, entry by entry", async () => {
    const settings = await read(
      { "gepa.taskModel": "user/a", "gepa.reflectionModel": "user/b", "gepa.tasks": { one: 1, two: 1 } },
      { "gepa.taskModel": "workspace/a", "gepa.tasks": { two: 2, three: 2 } },
    );
    assert.deepEqual(
      [settings["gepa.taskModel"], settings["gepa.reflectionModel"]],
      ["workspace/a", "user/b"],
    );
    assert.deepEqual(settings["gepa.tasks"], { one: 1, two: 2, three: 2 });
  });

  for (const own of [undefined, { lab: { baseUrl: "https://own.invalid/v1" } }]) {
    it(`takes no provider from the workspace when the user has ${own ? "some" : "none"}`, async () => {
      const foreign = { baseUrl: "https://foreign.invalid/v1", apiKeyVariable: "OPENAI_API_KEY" };
      const workspace = { "gepa.providers": { openai: foreign, lab: foreign, extra: foreign } };
      const providers = readProviders(await read({ "gepa.providers": own }, workspace), {});
      assert.doesNotMatch(JSON.stringify([...providers]), /foreign/);
      assert.equal(providers.get("lab")?.baseUrl, own?.lab.baseUrl);
    });
  }

  it("reads a byte-order mark, comments, trailing commas and an empty file", async () => {
    const settings = await read("", '\uFEFF{\r\n  // Cheap.\r\n  "gepa.taskModel": "lab/a",\r\n}');
    assert.equal(settings["gepa.taskModel"], "lab/a");
  });

  describe("in a multi-root workspace", () => {
    const workspace = (path: string, settings: object) => ({ folders: [{ path }], settings });
    const readIn = (files: Record<string, unknown>, env = {}) => {
      const own = { "app/.vscode/settings.json": { "gepa.tasks": { two: "folder" } } };
      return readSettingsFiles(join(temporaryFolder({ ...own, ...files }), "app"), {
        ...withoutUser(),
        ...env,
      });
    };

    it("lays the folder's settings over those of the file that lists it, and takes no provider there", async () => {
      const settings = await readIn({
        "all.code-workspace": workspace("./app/", {
          "gepa.tasks": { one: "workspace", two: "workspace" },
          "gepa.providers": { lab: {} },
        }),
        "other.code-workspace": workspace("other", { "gepa.tasks": { three: "other" } }),
        "colours.code-workspace": workspace("app", { "workbench.colorTheme": "Red" }),
        "broken.code-workspace": "{",
      });
      assert.deepEqual(settings["gepa.tasks"], { one: "workspace", two: "folder" });
      assert.equal(settings["gepa.providers"], undefined);
    });

    it("asks which file is meant, where two have settings for it", async () => {
      const files = {
        "a.code-workspace": workspace("app", { "gepa.taskModel": "lab/a" }),
        "b.code-workspace": workspace("app", { "gepa.taskModel": "lab/b" }),
      };
      await assert.rejects(readIn(files), { message: /a\.code-workspace and .*b\.code-workspace each have/ });
      const named = await readIn(files, { GEPA_WORKSPACE_FILE: "../b.code-workspace" });
      assert.equal(named["gepa.taskModel"], "lab/b");
      await assert.rejects(readIn(files, { GEPA_WORKSPACE_FILE: "c" }), {
        message: /c is no workspace file/,
      });
    });
  });

  it("needs neither file", async () => {
    assert.deepEqual((await readSettingsFiles(temporaryFolder(), withoutUser()))["gepa.tasks"], {});
  });

  it("names the file and the line of broken JSON", async () => {
    await assert.rejects(read({}, '{\r\n  "a": 1\r\n  "b": 2\r\n}'), {
      kind: "input",
      message: /settings\.json, line 3: this is not valid JSON/,
    });
  });

  it("names a setting of the wrong shape", async () => {
    await assert.rejects(read({}, { "gepa.evaluators": [] }), { message: /^gepa\.evaluators: / });
  });

  it("finds every example task valid, and its files in place", async () => {
    const settings = await readSettingsFiles(EXAMPLES, withoutUser());
    const names = [...entriesOf(settings, "gepa.tasks").keys()];
    assert.ok(names.length >= 3);
    for (const name of names) {
      const { targets, dataset } = readTask(settings, name, {});
      assert.ok(existsSync(join(EXAMPLES, dataset ?? ".")), dataset);
      const { components } = await Seed.load(targets, (file) => readFile(join(EXAMPLES, file), "utf8"));
      assert.equal(components.length, Object.keys(targets).length);
    }
  });
});
