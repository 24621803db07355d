import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { followed } from "../../paths";
import { Problem } from "../../problem";
import type { Components } from "../../record/events";
import type { Row } from "../../record/row";
import { commitFiles, extractTree, hasGit, ignoredIn, storeFiles } from "./git";
import { inside, isAmong, itemsOf, only, overlaid, pathIn, without, type Items } from "./items";
import { Mirror } from "./mirror";
import { Starts, type StartColumns } from "./starts";

export interface CopyOptions extends StartColumns {
  filesWith: (components: Components) => ReadonlyMap<string, string>;
  rows?: readonly Row[];
  /** The files of rows. They hold every answer, the sealed ones too, so they are in no copy. */
  datasets?: readonly string[];
  /** These join a copy only once the task is done. */
  graderFiles?: readonly string[];
  /** The scripts that do the task, which an old commit may lack. */
  scripts?: readonly string[];
}

/** A copy that one call has to itself, until it gives it back. */
export interface Copy {
  readonly folder: string;
  addGraderFiles(): Promise<void>;
  giveBack(): void;
}

/** What a slot's store of git objects was made from. No tree stands for the project as it is. */
interface Base {
  tree?: string;
  items: Items;
  stored: ReadonlySet<string>;
}

interface Slot {
  place: string;
  mirror: Mirror;
  base?: Base;
}

/** git tells a changed file by whole seconds, so the stored files are dated before any that may replace them. */
const BACKDATING_MS = 2000;

/** Temporary copies of a project. Each call gets one that is clean, and has the candidate in its targets. */
export class WorkspaceCopies {
  private root?: string;
  private frozen?: Promise<Items>;
  private readonly free: Slot[] = [];
  private readonly slots: Slot[] = [];

  private constructor(
    private readonly folder: string,
    private readonly options: CopyOptions,
    private readonly project: {
      items: Items;
      starts: Starts;
      usesGit: boolean;
      /** Where each target really is, links followed. */
      targets: ReadonlyMap<string, string>;
      graderFiles: ReadonlySet<string>;
      /** What no call starts with. */
      hidden: ReadonlySet<string>;
      /** What a copy of an old commit takes from today's project. */
      fromToday: ReadonlySet<string>;
    },
  ) {}

  /** Copies nothing yet. Throws if the project is too large, or if writing a target would reach a real file. */
  static async plan(given: string, options: CopyOptions): Promise<WorkspaceCopies> {
    const folder = await realpath(given);
    const real = (file: string): string => pathIn(folder, followed(resolve(folder, file)));
    const targets = new Map([...options.filesWith({}).keys()].map((file) => [file, real(file)]));
    const own = [...targets.values(), ...(options.scripts ?? []).map(real)];
    const others = (files: readonly string[] = []): Set<string> =>
      new Set(files.map(real).filter((path) => !own.includes(path)));
    const [datasets, graderFiles] = [others(options.datasets), others(options.graderFiles)];
    const starts = new Starts(folder, options.rows ?? [], options);
    const hidden = new Set([...datasets, ...graderFiles, ...starts.fixtures]);

    const usesGit = await hasGit();
    const ignored = usesGit ? await withScratch((scratch) => ignoredIn(folder, scratch)) : new Set<string>();
    const items = without(await itemsOf(folder, ignored, [...own, ...hidden]), datasets);
    await starts.check(items);
    for (const [file, path] of targets)
      if (items.get(path)?.kind !== "file" || isAmong(hidden, path))
        throw new Problem(
          "input",
          `${file} would not be in a copy of the workspace: it lies outside it, among installed packages, in a fixture or among the grader's files.`,
        );
    const shared = [...items].flatMap(([path, { kind }]) => (kind === "shared" ? path : []));
    const fromToday = new Set([...own, ...ignored, ...shared]);
    const project = { items, starts, usesGit, targets, graderFiles, hidden, fromToday };
    return new WorkspaceCopies(folder, options, project);
  }

  async lend(components: Components, row: Row): Promise<Copy> {
    const { starts, usesGit, targets, graderFiles, hidden } = this.project;
    const frozen = await (this.frozen ??= this.freeze());
    const [tree, fixture] = [starts.treeOf(row), starts.fixtureOf(row)];
    const alike = this.free.findIndex(({ base }) => base?.tree === tree);
    const slot = this.free.splice(alike, 1)[0] ?? (await this.newSlot());
    const { mirror, place } = slot;

    const { items: base, stored } = await this.baseOf(slot, tree, frozen);
    const laid =
      fixture === undefined ? undefined : without(inside(without(frozen, graderFiles), fixture), hidden);
    const items = laid ? overlaid(overlaid(base, laid), only(frozen, new Set(targets.values()))) : base;
    await mirror.become(items);
    for (const [file, text] of this.options.filesWith(components))
      await writeFile(join(mirror.folder, targets.get(file) ?? file), text);
    const changed = [
      ...targets.values(),
      ...(laid?.keys() ?? []),
      ...[...mirror.renewed].filter((path) => stored.has(path)),
    ];
    const isFile = (path: string): boolean => (items.get(path)?.kind ?? "folder") !== "folder";
    if (usesGit) await commitFiles(mirror.folder, join(place, ".store"), changed.filter(isFile));
    return {
      folder: mirror.folder,
      addGraderFiles: () => mirror.replace(graderFiles, only(frozen, graderFiles)),
      giveBack: () => void this.free.push(slot),
    };
  }

  async remove(): Promise<void> {
    await this.frozen?.catch(() => undefined);
    // A command may have left a folder that can't be written to, which only the mirror mends.
    for (const { mirror } of this.slots) await mirror.become(new Map()).catch(() => undefined);
    if (this.root !== undefined) await rm(this.root, { recursive: true, force: true, maxRetries: 3 });
  }

  /** Every copy is made from this one, so that what the user saves during the run reaches none of them. */
  private async freeze(): Promise<Items> {
    const { items } = this.project;
    this.root = await realpath(await mkdtemp(join(tmpdir(), "gepa-copy-")));
    const mirror = new Mirror(join(this.root, "project"));
    await mirror.become(new Map([...items].filter(([, { kind }]) => kind === "file" || kind === "folder")));
    return new Map(
      [...items].map(([path, item]) => [
        path,
        item.kind === "file" ? { ...item, from: join(mirror.folder, path) } : item,
      ]),
    );
  }

  private async newSlot(): Promise<Slot> {
    const place = join(this.root ?? "", String(this.slots.length));
    const slot = { place, mirror: new Mirror(join(place, "work", basename(this.folder))) };
    this.slots.push(slot);
    await mkdir(place);
    // Node also looks for packages in the folders above, as in a monorepo.
    const packages = packagesAbove(this.folder);
    if (packages) await symlink(packages, join(place, "node_modules"), "junction");
    return slot;
  }

  private async baseOf(slot: Slot, tree: string | undefined, frozen: Items): Promise<Base> {
    if (slot.base && slot.base.tree === tree) return slot.base;
    const { hidden, fromToday, usesGit } = this.project;
    let all = frozen;
    if (tree !== undefined) {
      const extracted = join(slot.place, ".commit");
      await rm(extracted, { recursive: true, force: true, maxRetries: 3 });
      await mkdir(extracted);
      await extractTree(this.folder, tree, extracted);
      all = overlaid(await itemsOf(extracted), only(frozen, fromToday));
    }
    const items = without(all, hidden);
    slot.mirror.forget();
    await slot.mirror.become(items, new Date(Date.now() - BACKDATING_MS));
    const stored = usesGit
      ? await storeFiles(slot.mirror.folder, join(slot.place, ".store"))
      : new Set<string>();
    return (slot.base = { tree, items, stored });
  }
}

function packagesAbove(folder: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return existsSync(join(parent, "node_modules")) ? join(parent, "node_modules") : packagesAbove(parent);
}

async function withScratch<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "gepa-"));
  return use(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
}
