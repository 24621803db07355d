import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const server = createServer(async (request, response) => {
  const { candidate, example } = await json(request);
  response.end(JSON.stringify({ score: Number(candidate.includes(example.topic)) }));
});
server.listen(process.env.PORT ?? 8000, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
