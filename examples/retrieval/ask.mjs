// Answers a rider's question, read from standard input, from the notes on our stations.
// Usage: node ask.mjs [--language French] [--sms]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import OpenAI from "openai";
import { ANSWER, GREET, SEARCH, SHORTEN, TRANSLATE } from "./prompts.mjs";

const NOTES = readFileSync(new URL("stations.txt", import.meta.url), "utf8").trim().split(/\r?\n/);
const client = new OpenAI();

async function ask(prompt, content) {
  const { choices } = await client.chat.completions.create({
    model: "gpt-4.1-mini",
    temperature: 0,
    max_completion_tokens: 60,
    messages: [
      { role: "system", content: prompt },
      { role: "user", content },
    ],
  });
  return choices[0].message.content.trim();
}

/** The two notes that share the most words with the query. */
function retrieve(query) {
  const wordsOf = (text) => new Set(text.toLowerCase().match(/\p{L}+/gu));
  const wanted = wordsOf(query);
  const shared = (note) => [...wordsOf(note)].filter((word) => wanted.has(word)).length;
  return NOTES.toSorted((one, other) => shared(other) - shared(one)).slice(0, 2);
}

async function answer(question) {
  if (/^(hi|hello|hey)\W*$/i.test(question)) return ask(GREET, question);
  const notes = retrieve(await ask(SEARCH, question));
  return ask(ANSWER, `Notes:\n${notes.join("\n")}\n\nQuestion: ${question}`);
}

const { values } = parseArgs({ options: { language: { type: "string" }, sms: { type: "boolean" } } });
let reply = await answer(readFileSync(0, "utf8").trim());
if (values.language) reply = await ask(TRANSLATE, `Language: ${values.language}\nReply: ${reply}`);
if (values.sms) reply = await ask(SHORTEN, reply);
console.log(reply);
