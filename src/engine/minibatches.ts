import { rowsWith, type Row } from "../record/row";
import type { Memory } from "./memory";
import { shuffled, type Random } from "./random";

/** A batch of distinct rows. Every row comes up once before the order is shuffled again. */
export function nextMinibatch(
  rows: readonly Row[],
  size: number,
  random: Random,
  memory: Pick<Memory, "waiting">,
): Row[] {
  const batch = rowsWith(memory.waiting.splice(0, size), rows);
  if (batch.length < size) {
    const order = shuffled(rows, random);
    const filling = order.filter((row) => !batch.includes(row)).slice(0, size - batch.length);
    memory.waiting = order.filter((row) => !filling.includes(row)).map(({ id }) => id);
    batch.push(...filling);
  }
  return batch;
}
