// `npm run bench:tasks`: samples the real bench's tasks from clones of the public datasets.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { cellOf } from "../../../src/datasets/columns";
import { loadRows } from "../../../src/datasets/loadRows";
import { seededRandom, shuffled } from "../../../src/engine/random";

const INTENTS = [
  ...["card_arrival", "card_delivery_estimate", "pending_transfer"],
  ...["transfer_timing", "top_up_failed", "top_up_reverted"],
];
const CHARGES = [
  ...["card_payment_fee_charged", "extra_charge_on_statement", "cash_withdrawal_charge", "exchange_charge"],
  ...["transfer_fee_charged", "top_up_by_card_charge", "top_up_by_bank_transfer_charge"],
  ...["card_payment_wrong_exchange_rate", "wrong_exchange_rate_for_cash_withdrawal"],
];
const SLOTS = ["date", "time", "people", "first_name", "last_name"];
const PARTS = [
  { part: "train", file: "rows.jsonl", count: 120 },
  { part: "test", file: "test.jsonl", count: 150 },
];

const { polyai, disfl, out } = new Command("npm run bench:tasks --")
  .requiredOption("--polyai <dir>", "a clone of PolyAI-LDN/task-specific-datasets")
  .requiredOption("--disfl <dir>", "a clone of google-research-datasets/Disfl-QA")
  .requiredOption("--out <dir>", "gets a folder for each task")
  .parse()
  .opts();

const TASKS = {
  banking: {
    seed: `A bank's customer has written in. Name the intent: ${INTENTS.join(", ")}.\nGive that name alone.\n`,
    read: (part: string) => banking(part, INTENTS),
  },
  routing: { seed: await routingSeed(), read: (part: string) => banking(part, CHARGES) },
  bookings: {
    seed: `A guest is booking a table. Pick out any of these from the message: ${SLOTS.join(", ")}.\nGive them as JSON on one line, with no key for what is missing.\n`,
    read: bookings,
  },
  speech: {
    seed: "This question was spoken aloud, with slips that the speaker then put right.\nGive only the question as it was meant.\n",
    read: speech,
  },
};

for (const [name, { seed, read }] of Object.entries(TASKS)) {
  mkdirSync(join(out, name), { recursive: true });
  writeFileSync(join(out, name, "prompt.md"), seed);
  const seen = new Set<string>();
  for (const { part, file, count } of PARTS) {
    const fresh = (await read(part)).filter(
      ({ input }) => !seed.includes(`"${input}"`) && !seen.has(input) && seen.add(input),
    );
    const rows = shuffled(fresh, seededRandom(1)).slice(0, count);
    writeFileSync(join(out, name, file), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
}

/** A long prompt: it has a line for each of the 77 intents, while the rows are all about charges. */
async function routingSeed() {
  const typical = new Map((await banking("train")).map(({ input, expected }) => [expected, input]));
  const lines = [...typical].map(
    ([intent, input]) => `- ${intent}, for a customer who writes something like "${input}"`,
  );
  return `You route the messages that a bank's customers send. These are the queues:\n\n${lines.join("\n")}\n\nGive the name of one queue, and nothing else.\n`;
}

async function banking(part: string, intents?: string[]) {
  const { rows } = await loadRows(join(polyai, "banking_data"), `${part}.csv`);
  return rows
    .map((row) => ({ input: cellOf(row, "text")!.trim(), expected: cellOf(row, "category")! }))
    .filter(({ expected }) => intents?.includes(expected) ?? true);
}

function bookings(part: string) {
  const turns = jsonIn(
    polyai,
    "span_extraction",
    "restaurant8k",
    part === "train" ? "train_0.json" : "test.json",
  );
  return turns
    .filter(({ labels }) => labels?.length > 0)
    .map(({ userInput: { text }, labels }) => {
      const found = labels.map(({ slot, valueSpan }) => [
        slot,
        text.slice(valueSpan.startIndex, valueSpan.endIndex),
      ]);
      return { input: text, expected: JSON.stringify(Object.fromEntries(found)) };
    });
}

function speech(part: string) {
  return Object.values<Record<string, string>>(jsonIn(disfl, `${part}.json`)).map(
    ({ disfluent, original }) => ({
      input: disfluent.trim(),
      expected: original.trim(),
    }),
  );
}

function jsonIn(...path: string[]) {
  return JSON.parse(readFileSync(join(...path), "utf8"));
}
