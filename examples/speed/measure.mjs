// Scores a candidate for top-words.mjs by its run time. The inputs are random, so no answer can be hard-coded.
import { randomInt } from "node:crypto";
import { runNode } from "../runNode.mjs";

const TIMED_RUNS = 3;

console.log(JSON.stringify(measure(process.env.GEPA_CANDIDATE_FILE)));

function measure(file) {
  // The small sample comes first: it is all ties, and short enough to show when the result is wrong.
  const samples = [sample(12, 1), ...Array.from({ length: TIMED_RUNS }, () => sample(1500, 30))];
  const times = [];
  for (const { text, expected } of samples) {
    const { failure, stdout, milliseconds } = runNode([file], text);
    if (failure) return { score: 0, diagnostics: { Error: failure } };
    const printed = stdout.replaceAll("\r\n", "\n").trim();
    if (printed !== expected) {
      const diagnostics = {
        Error: "The output is wrong.",
        Input: text.length > 200 ? `${text.slice(0, 200)}… (${text.length} characters)` : text,
        Expected: expected,
        Printed: printed.slice(0, 500),
      };
      return { score: 0, diagnostics };
    }
    times.push(milliseconds);
  }

  // Other programs only ever add time, so the fastest run is the truest.
  const fastest = Math.min(...times.slice(1));
  const Time = `${Math.round(fastest)} ms on about 23,000 words, against ${Math.round(times[0])} ms on 12 words.`;
  return { score: 100 / (100 + fastest), diagnostics: { Time } };
}

/** Picks the counts first and writes a text to match, so the right answer needs no second implementation. */
function sample(distinctWords, maxCount) {
  const counts = new Map();
  while (counts.size < distinctWords) counts.set(randomWord(), randomInt(maxCount) + 1);

  const text = [...counts]
    .flatMap(([word, count]) => Array.from({ length: count }, () => ({ word, place: Math.random() })))
    .sort((a, b) => a.place - b.place)
    .map(({ word }) => pick([word, word, word.toUpperCase()]) + pick([" ", " ", ", ", ".\n", "-", "_", "7"]))
    .join("");
  const expected = [...counts]
    .sort(([wordA, countA], [wordB, countB]) => countB - countA || (wordA < wordB ? -1 : 1))
    .slice(0, 10)
    .map(([word, count]) => `${word} ${count}`)
    .join("\n");
  return { text, expected };
}

function randomWord() {
  return Array.from({ length: randomInt(3, 9) }, () => pick("abcdefghijklmnopqrstuvwxyz")).join("");
}

function pick(choices) {
  return choices[randomInt(choices.length)];
}
