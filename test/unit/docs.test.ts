import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { ROOT } from "../../scripts/tools/paths";
import { settingsSchema } from "../../src/tasks/settings/schema";

const PAGES = [
  "README.md",
  "examples/README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");

describe("the docs", () => {
  it("have settings that are valid", () => {
    const snippets = PAGES.flatMap((page) =>
      [...textOf(page).matchAll(/```jsonc\n("gepa\.[^]*?)```/g)].map(([, text]) => text),
    );
    assert.ok(snippets.length > 5);
    for (const snippet of snippets)
      assert.equal(
        settingsSchema
          .partial()
          .strict()
          .safeParse(parse(`{${snippet}}`)).error?.message,
        undefined,
        snippet,
      );
  });

  it("link only to pages and headings that are there", () => {
    for (const page of PAGES) {
      for (const [link, file, heading] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)) {
        const target = file ? join(dirname(page), file) : page;
        assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
        const headings = [...textOf(target).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
          title
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-"),
        );
        assert.ok(!heading || headings.includes(heading), `${page}: ${link}`);
      }
    }
  });
});
