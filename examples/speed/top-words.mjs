// Prints the ten most frequent words of standard input, one a line, as "word count".
// Words are runs of the letters a to z, in any case. Ties go in alphabetical order.
import { readFileSync } from "node:fs";

const text = readFileSync(0, "utf8");
const words = text.toLowerCase().match(/[a-z]+/g) ?? [];

const counts = [];
for (const word of words) {
  if (!counts.some((entry) => entry.word === word)) {
    counts.push({ word, count: words.filter((other) => other === word).length });
  }
}

counts.sort((a, b) => b.count - a.count || (a.word < b.word ? -1 : 1));
for (const { word, count } of counts.slice(0, 10)) {
  console.log(`${word} ${count}`);
}
