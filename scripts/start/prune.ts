import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";

/** Deletes the files in an Ollama models folder that no model uses. An import leaves 7 GB of them. */
export async function pruneBlobs(models: string): Promise<void> {
  const entries = await readdir(join(models, "manifests"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  const manifests = await Promise.all(
    files.map((file) => readFile(join(file.parentPath, file.name), "utf8")),
  );
  for (const blob of await readdir(join(models, "blobs"))) {
    const digest = blob.replace("-", ":");
    if (!manifests.some((manifest) => manifest.includes(digest))) await rm(join(models, "blobs", blob));
  }
}
