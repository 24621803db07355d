// Writes everything that follows from the settings schema. With --check, fails if any of it is stale.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { format, resolveConfig } from "prettier";
import { configuration, reviewContributions, reviewGrammars } from "./generate/manifest";
import { settingsReference } from "./generate/settingsReference";

const manifest = JSON.parse(await readFile("package.json", "utf8")) as { contributes: object };
manifest.contributes = { ...manifest.contributes, ...reviewContributions(), configuration: configuration() };

const files = {
  "package.json": JSON.stringify(manifest),
  "docs/settings.md": settingsReference(),
  ...Object.fromEntries(reviewGrammars().map(({ path, grammar }) => [path, JSON.stringify(grammar)])),
};

for (const [filepath, source] of Object.entries(files)) {
  const text = await format(source, { ...(await resolveConfig(filepath)), filepath });
  if (existsSync(filepath) && text === (await readFile(filepath, "utf8"))) continue;
  if (process.argv.includes("--check")) {
    console.error(`${filepath} is stale. Run \`npm run generate\`.`);
    process.exitCode = 1;
  } else {
    await mkdir(dirname(filepath), { recursive: true });
    await writeFile(filepath, text);
  }
}
