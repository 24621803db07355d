import type { Entry, Fault, Outline, Use } from "../outline";

export function dataOutline(values: Entry[], faults: Fault[] = []): Outline {
  let roles: Map<string, Entry> | undefined;
  const parentOf = (path: readonly string[]): string => path.slice(0, -1).join("\n");
  const useOf = ({ path }: Entry): Use => {
    roles ??= new Map(
      values.filter(({ path }) => path.at(-1) === "role").map((role) => [parentOf(role.path), role]),
    );
    const role = path.at(-1) === "content" ? roles.get(parentOf(path))?.string()?.text : undefined;
    return { names: path.toReversed(), calls: [], role: role?.toLowerCase() };
  };
  const entries = values.map((entry): Entry => {
    const string: Entry["string"] = () => {
      const value = entry.string();
      return value && { ...value, uses: () => [useOf(entry)] };
    };
    return { ...entry, string };
  });
  return {
    entries,
    faults,
    takesShortNames: false,
    stringAt: (offset) => entries.findLast(({ start, end }) => start <= offset && offset <= end)?.string(),
    strings: (isWanted = () => true) => entries.flatMap((entry) => (isWanted(entry) && entry.string()) || []),
    // The whole of a data file is no statement.
    around: (offset) =>
      entries.filter(({ path, start, end }) => path.length > 0 && start <= offset && offset <= end).reverse(),
  };
}
