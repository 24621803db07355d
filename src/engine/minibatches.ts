import { shuffled, type Random } from "./random";
import type { Row } from "./row";

/** Endless batches of distinct rows. Every row comes up once before the order is shuffled again. */
export function* minibatches(rows: readonly Row[], size: number, random: Random): Generator<Row[], never> {
  let waiting: Row[] = [];
  for (;;) {
    const batch = waiting.splice(0, size);
    if (batch.length < size) {
      const order = shuffled(rows, random);
      const filling = order.filter((row) => !batch.includes(row)).slice(0, size - batch.length);
      waiting = order.filter((row) => !filling.includes(row));
      batch.push(...filling);
    }
    yield batch;
  }
}
