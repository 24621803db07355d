/** `wanted`, or the same with a number that makes it new. */
export function unusedName(wanted: string, taken: { has(name: string): boolean }): string {
  for (let number = 1; ; number++) {
    const name = number === 1 ? wanted : `${wanted}-${number}`;
    if (!taken.has(name)) return name;
  }
}
