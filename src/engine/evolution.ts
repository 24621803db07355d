import type { Memory } from "./memory";
import type { Parts } from "./parts";
import type { Plan, SearchRows } from "./plan";
import type { Proposer } from "./ports";
import type { Random } from "./random";
import type { Search } from "./search";

/** What the parts of one search share. */
export interface Evolution {
  search: Search;
  proposer: Proposer;
  random: Random;
  memory: Memory;
  parts: Parts;
  plan: Plan;
  rows: SearchRows;
}
