import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const EXAMPLES = join(ROOT, "examples");
export const VSIX = join(ROOT, "gepa-prompt-optimizer.vsix");

/** Everything that is downloaded lives here, so that deleting one folder undoes it. */
export const CACHE = join(ROOT, ".cache");
