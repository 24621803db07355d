import { readFileSync } from "node:fs";

const prompt = readFileSync(process.env.GEPA_CANDIDATE_FILE, "utf8");
const row = JSON.parse(readFileSync(process.env.GEPA_EXAMPLE_FILE, "utf8"));
// Your program would call its model here, and print the answer.
console.log(prompt + row.input);
