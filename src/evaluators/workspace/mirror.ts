import * as fs from "node:fs";
import { copyFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Item, Items } from "./items";

const OWNER_MAY_ALL = 0o700;
const COPIES_AT_ONCE = 64;
/** Looking at files one by one is several times as fast as through the thread pool, but must leave others a turn. */
const FILES_IN_A_TURN = 1000;

/** A folder that is made to hold exactly the items that it is given. It copies only what has changed. */
export class Mirror {
  /** The files that were put in with no time of their own, since it last forgot. */
  readonly renewed = new Set<string>();
  private readonly placed = new Map<string, { from: string; stats: fs.Stats }>();
  private seen = 0;

  constructor(readonly folder: string) {}

  /** @param time of the files that it copies. By default now, so that a build tool takes them for changed. */
  async become(wanted: Items, time?: Date): Promise<void> {
    const kept = new Set<string>();
    this.makeFolder("");
    await this.clear("", wanted, kept);
    await this.place(
      [...wanted].filter(([path]) => !kept.has(path)),
      time,
    );
  }

  /** Puts items in, and first removes whatever stands at these paths. */
  async replace(paths: Iterable<string>, items: Items): Promise<void> {
    // A command may have put a link in a folder's place, through which we would remove real files.
    this.makeFolder("");
    for (const [path, { kind }] of items) if (kind === "folder") this.makeFolder(path);
    for (const path of paths)
      if (items.has(path)) fs.rmSync(join(this.folder, path), { recursive: true, force: true });
    await this.place([...items]);
  }

  /** The items' own files may have changed, so none that is here can be kept. */
  forget(): void {
    this.placed.clear();
    this.renewed.clear();
  }

  /** Removes all that is unwanted or has changed. It never follows a link. */
  private async clear(parent: string, wanted: Items, kept: Set<string>): Promise<void> {
    for (const name of fs.readdirSync(`${this.folder}/${parent}`)) {
      if (++this.seen % FILES_IN_A_TURN === 0) await nextTurn();
      const path = parent ? `${parent}/${name}` : name;
      const [full, item] = [`${this.folder}/${path}`, wanted.get(path)];
      const stats = fs.lstatSync(full);
      if (stats.isDirectory()) {
        if ((stats.mode & OWNER_MAY_ALL) !== OWNER_MAY_ALL) fs.chmodSync(full, stats.mode | OWNER_MAY_ALL);
        await this.clear(path, wanted, kept);
        if (item?.kind === "folder") kept.add(path);
        else fs.rmdirSync(full);
        continue;
      }
      const placed = this.placed.get(path);
      if (item && placed?.from === item.from && isUntouched(placed.stats, stats)) kept.add(path);
      else fs.unlinkSync(full);
    }
  }

  private async place(items: readonly [string, Item][], time?: Date): Promise<void> {
    for (const [path, { kind }] of items) if (kind === "folder") this.makeFolder(path);
    const others = items.filter(([, { kind }]) => kind !== "folder");
    const placeOne = async ([path, { kind, from }]: [string, Item]): Promise<void> => {
      const to = join(this.folder, path);
      if (kind === "file") {
        await copyFile(from, to, fs.constants.COPYFILE_FICLONE);
        // On macOS and Windows a copy keeps the time of its source.
        fs.utimesSync(to, time ?? new Date(), time ?? new Date());
      } else fs.symlinkSync(from, to, kind === "shared" ? "junction" : undefined);
      this.placed.set(path, { from, stats: fs.lstatSync(to) });
      if (!time) this.renewed.add(path);
    };
    for (let at = 0; at < others.length; at += COPIES_AT_ONCE)
      await Promise.all(others.slice(at, at + COPIES_AT_ONCE).map(placeOne));
  }

  private makeFolder(path: string): void {
    const full = join(this.folder, path);
    fs.mkdirSync(dirname(full), { recursive: true });
    const stats = fs.lstatSync(full, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return;
    if (stats) fs.unlinkSync(full);
    fs.mkdirSync(full);
  }
}

/** A command can set a file's time of modification back, but not its time of change. */
function isUntouched(then: fs.Stats, now: fs.Stats): boolean {
  return (
    then.ctimeMs === now.ctimeMs &&
    then.mtimeMs === now.mtimeMs &&
    then.size === now.size &&
    then.mode === now.mode &&
    then.ino === now.ino
  );
}
