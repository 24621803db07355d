export interface Point {
  x: number;
  y: number;
}

/**
 * The points that no other beats on both axes, from the best on x to the best on y.
 * @param signs 1 where higher is better, and -1 where lower is
 */
export function undominated<One extends Point>(points: readonly One[], signs: Point): One[] {
  let best = -Infinity;
  return points
    .toSorted((one, other) => signs.x * (other.x - one.x) || signs.y * (other.y - one.y))
    .filter(({ y }) => {
      const isBetter = signs.y * y > best;
      best = Math.max(best, signs.y * y);
      return isBetter;
    });
}

interface Node {
  id: string;
  from: readonly string[];
}

/**
 * A place for each node of a graph whose parents come before their children: y is its generation, and x its lane.
 * The line that leads to `tipId` has the first lane. Every other branch takes the first one that is free.
 */
export function treePlaces(nodes: readonly Node[], tipId: string | undefined): Map<string, Point> {
  const depths = new Map<string, number>();
  const depthOf = (id: string | undefined): number => depths.get(id ?? "") ?? -1;
  const parentOf = new Map<string, string | undefined>();
  /** A lane stays taken until the last merge that draws on it. */
  const neededUntil = new Map<string, number>();
  for (const { id, from } of nodes) {
    const [parent, ...lenders] = from.filter((one) => depths.has(one));
    depths.set(id, Math.max(-1, ...from.map(depthOf)) + 1);
    parentOf.set(id, parent);
    for (const lender of lenders)
      neededUntil.set(lender, Math.max(neededUntil.get(lender) ?? 0, depthOf(id)));
  }

  const heirs = new Map(
    nodes.map(({ id }) => [parentOf.get(id), id]).reverse() as [string | undefined, string][],
  );
  const trunk = new Set<string>();
  for (let id = tipId ?? nodes[0]?.id; id !== undefined; id = parentOf.get(id)) {
    trunk.add(id);
    heirs.set(parentOf.get(id), id);
  }
  const startOf = (id: string): number => depthOf(parentOf.get(id)) + 1;
  const heads = [...depths.keys()]
    .filter((id) => parentOf.get(id) === undefined || heirs.get(parentOf.get(id)) !== id)
    .sort((one, other) => startOf(one) - startOf(other) || Number(trunk.has(other)) - Number(trunk.has(one)));

  const places = new Map<string, Point>();
  const takenUntil: number[] = [];
  for (const head of heads) {
    const free = takenUntil.findIndex((until) => until < startOf(head));
    const lane = free < 0 ? takenUntil.length : free;
    for (let id: string | undefined = head; id !== undefined; id = heirs.get(id)) {
      places.set(id, { x: lane, y: depthOf(id) });
      takenUntil[lane] = Math.max(takenUntil[lane] ?? 0, depthOf(id), neededUntil.get(id) ?? 0);
    }
  }
  return places;
}
