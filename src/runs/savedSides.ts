import type { Columns } from "../datasets/columns";
import type { Side } from "../datasets/split";
import { SentCells } from "../datasets/units";
import type { Row } from "../record/row";
import { RowKeys } from "./rowKeys";
import { SplitFolder, type FoundRecord, type SplitRecord } from "./splitFolder";

/** `held`: the model has seen it as this task sends it, and it is sealed for a task that sends it otherwise. */
export type SavedSide = Side | "held";

/** All that was saved of rows under one choice of columns. */
interface Listing {
  columns: string[];
  isOwn: boolean;
  sealed: Set<string>;
  searched: Set<string>;
}

/** The sides that any task of the workspace has given to these rows. Each row is known by its position. */
export class SavedSides {
  private readonly listings: (Listing & { keysByRow: string[][] })[];

  constructor(
    records: readonly FoundRecord[],
    private readonly keys: RowKeys,
  ) {
    this.listings = listingsIn(records).map((listing) => {
      const { sealed, searched, columns, isOwn } = listing;
      return { ...listing, keysByRow: keys.among(new Set([...sealed, ...searched]), columns, isOwn) };
    });
  }

  /** Under the same columns, searched wins. Under others it unseals nothing, so no task spends another's rows. */
  of(at: number): SavedSide | undefined {
    const knowing = this.listings.filter(({ keysByRow }) => keysByRow[at]?.length);
    const searching = knowing.filter(({ keysByRow, searched }) =>
      keysByRow[at]?.some((key) => searched.has(key)),
    );
    if (searching.length === knowing.length) return knowing.length > 0 ? "searched" : undefined;
    return searching.some(({ columns }) => this.keys.areCoveredBy(columns)) ? "held" : "sealed";
  }

  /** What must be saved for these rows to have these sides, for every task. Undefined if nothing. */
  recordOf(sides: Record<Side, readonly number[]>): SplitRecord | undefined {
    const { sent, own } = this.keys;
    const today = this.listings.find(({ columns }) => this.keys.areSent(columns));
    const newly = (side: Side): string[] =>
      sides[side].flatMap((at) => own[at] ?? []).filter((key) => !today?.[side].has(key));
    const unsealings = this.listings
      .filter((listing) => listing !== today)
      .map(({ columns, keysByRow, searched }) => ({
        columns,
        sealed: [],
        searched: sides.searched.flatMap((at) => keysByRow[at] ?? []).filter((key) => !searched.has(key)),
      }));
    const changes = [{ columns: sent, sealed: newly("sealed"), searched: newly("searched") }, ...unsealings]
      .filter(({ sealed, searched }) => sealed.length + searched.length > 0)
      .map(({ columns, sealed, searched }) => ({
        columns: [...columns],
        sealed: [...new Set(sealed)].sort(),
        searched: [...new Set(searched)].sort(),
      }));
    return changes.length > 0 ? { sides: changes } : undefined;
  }
}

/** Unseals a row of a run's verdict for every task. @param split as the run's header names it */
export function unseal(workspace: string, split: string, row: Row, columns: Columns): void {
  const folder = new SplitFolder(workspace, [split]);
  const keys = new RowKeys(new SentCells([row], columns), [], { ...columns, mustPass: "mustPass" });
  const sides = listingsIn(folder.read()).flatMap(({ columns, sealed }) => {
    // A lone row can't tell which columns the file has lost, so only whole keys count.
    const [found = []] = keys.among(sealed, columns, false);
    // An earlier release's run names a row by its unit.
    const searched = columns.length === 0 && row.unit && sealed.has(row.unit) ? [row.unit] : found;
    return searched.length > 0 ? { columns, sealed: [], searched } : [];
  });
  if (sides.length > 0) folder.add({ sides });
}

function listingsIn(records: readonly FoundRecord[]): Listing[] {
  const listings = new Map<string, Listing>();
  for (const { sides = [], isOwn } of records)
    for (const { columns, ...lists } of sides) {
      const name = JSON.stringify(columns);
      const listing = listings.get(name) ?? { columns, isOwn, sealed: new Set(), searched: new Set() };
      listings.set(name, listing);
      listing.isOwn ||= isOwn;
      for (const side of ["sealed", "searched"] as const)
        for (const key of lists[side]) listing[side].add(key);
    }
  return [...listings.values()];
}
