import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { RunView } from "../reports/panel/runView";

export const Names = createContext<RunView["names"]>({});

/** What each candidate of the run on show is called. */
export function useNames(): (id: string) => string {
  const names = useContext(Names);
  return (id) => names[id] ?? id;
}
