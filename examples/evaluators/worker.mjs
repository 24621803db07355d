import { createInterface } from "node:readline";

// Load what is slow to start here, once.
for await (const line of createInterface(process.stdin)) {
  const { candidate, example } = JSON.parse(line);
  const score = Number(candidate.includes(example.topic));
  console.log(JSON.stringify({ score, diagnostics: { "Must mention": example.topic } }));
}
