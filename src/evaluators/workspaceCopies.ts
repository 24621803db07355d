import { constants, existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readlink, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { walkStream, type Entry } from "@nodelib/fs.walk";
import { isWrittenInside } from "../paths";
import { Problem } from "../problem";
import type { Components } from "../record/events";

const LEFT_OUT = [".git", ".gepa", "__pycache__"];
const MOST = { files: 50_000, megabytes: 1000 };

interface Item {
  path: string;
  /** `shared`: a folder of installed packages, which is linked to and not copied. */
  kind: "folder" | "file" | "link" | "shared";
}

/** Temporary copies of a project, each lent to one call at a time with a candidate written into its targets. */
export class WorkspaceCopies {
  private root?: string;
  private made?: Promise<string[]>;

  private constructor(
    private readonly folder: string,
    private readonly items: readonly Item[],
    /** Where each target really is, links followed. */
    private readonly paths: ReadonlyMap<string, string>,
    private readonly count: number,
    private readonly filesWith: (components: Components) => ReadonlyMap<string, string>,
  ) {}

  /** Copies nothing yet. Throws if the project is too large, or if writing a target would reach a real file. */
  static async plan(
    given: string,
    count: number,
    filesWith: (components: Components) => ReadonlyMap<string, string>,
  ): Promise<WorkspaceCopies> {
    const folder = await realpath(given);
    const items = await itemsOf(folder);
    const paths = new Map<string, string>();
    for (const file of filesWith({}).keys()) {
      const path = relative(folder, await realpath(resolve(folder, file)));
      paths.set(file, path);
      if (!items.some((item) => item.path === path && item.kind === "file"))
        throw new Problem(
          "input",
          `${file} would not be in a copy of the workspace: it lies outside it, or among installed packages.`,
        );
    }
    return new WorkspaceCopies(folder, items, paths, count, filesWith);
  }

  /** No more calls may be under way at once than there are copies. */
  async with<T>(components: Components, use: (copy: string) => Promise<T>): Promise<T> {
    const free = await (this.made ??= this.make());
    const copy = free.pop();
    if (copy === undefined) throw new Error("Every copy of the workspace is in use.");
    try {
      for (const [file, text] of this.filesWith(components)) {
        const path = join(copy, this.paths.get(file) ?? file);
        await mkdir(dirname(path), { recursive: true });
        await writeFile(path, text);
      }
      return await use(copy);
    } finally {
      free.push(copy);
    }
  }

  async remove(): Promise<void> {
    await this.made?.catch(() => undefined);
    if (this.root !== undefined) await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** All at once, so that what the user saves during the run reaches none of them. */
  private async make(): Promise<string[]> {
    const root = (this.root = await realpath(await mkdtemp(join(tmpdir(), "gepa-copy-"))));
    const copies = Array.from({ length: this.count }, (_, number) =>
      join(root, String(number), basename(this.folder)),
    );
    for (const copy of copies) await mkdir(copy, { recursive: true });
    for (const item of this.items) await Promise.all(copies.map((copy) => this.place(item, copy)));
    return copies;
  }

  private async place({ path, kind }: Item, copy: string): Promise<void> {
    const [from, to] = [join(this.folder, path), join(copy, path)];
    if (kind === "folder") return mkdir(to);
    if (kind === "file") return copyFile(from, to, constants.COPYFILE_FICLONE);
    if (kind === "shared") return symlink(from, to, "junction");
    // A link into the project must lead into the copy.
    const destination = resolve(dirname(from), await readlink(from));
    const stays = isWrittenInside(this.folder, destination);
    return symlink(stays ? join(copy, relative(this.folder, destination)) : destination, to);
  }
}

/** Each folder comes before what it holds. */
async function itemsOf(folder: string): Promise<Item[]> {
  const isKept = ({ name }: Entry): boolean => !LEFT_OUT.includes(name);
  const entries: AsyncIterable<Entry> = walkStream(folder, {
    basePath: "",
    stats: true,
    entryFilter: isKept,
    deepFilter: (entry) => isKept(entry) && kindOf(folder, entry) === "folder",
  });
  const items: Item[] = [];
  let bytes = 0;
  for await (const entry of entries) {
    const [path, kind] = [entry.path, kindOf(folder, entry)];
    if (kind) items.push({ path, kind });
    if (kind === "file") bytes += entry.stats?.size ?? 0;
    if (items.length > MOST.files || bytes > MOST.megabytes * 1e6) {
      const limit = `${MOST.files.toLocaleString("en")} files or ${MOST.megabytes} MB`;
      throw new Problem(
        "input",
        `The workspace is too large to copy: it passed ${limit} at ${path}. Open a smaller folder, or move such files out.`,
      );
    }
  }
  return items;
}

/** Undefined for what can't be copied, such as a socket. */
function kindOf(folder: string, { name, path, dirent }: Entry): Item["kind"] | undefined {
  if (dirent.isSymbolicLink()) return "link";
  if (!dirent.isDirectory()) return dirent.isFile() ? "file" : undefined;
  const isEnvironment = ["pyvenv.cfg", "conda-meta"].some((mark) => existsSync(join(folder, path, mark)));
  return name === "node_modules" || isEnvironment ? "shared" : "folder";
}
