import { readFileSync } from "node:fs";

const candidate = readFileSync(process.env.GEPA_CANDIDATE_FILE, "utf8");
const { topic } = JSON.parse(readFileSync(process.env.GEPA_EXAMPLE_FILE, "utf8"));
console.log(JSON.stringify({ score: Number(candidate.includes(topic)), diagnostics: { "Must mention": topic } }));
