import assert from "node:assert/strict";
import { describe, it } from "mocha";
import { startServer } from "../../../scripts/tools/server";

const start = (script: string) => startServer(process.execPath, ["-e", script], {}, /at (\d+)\n/);

describe("startServer", () => {
  it("reads the address that a server prints, and ends it on stop", async () => {
    const server = await start("console.error(`at ${process.pid}`); setInterval(() => {}, 1000);");
    const isAlive = () => process.kill(Number(server.address), 0);
    assert.ok(isAlive());
    await server.stop();
    assert.throws(isAlive, { code: "ESRCH" });
  });

  it("gives the last words of one that ends at once", async () => {
    await assert.rejects(start("console.error('no ' + 'disk'); process.exit(3);"), /exit code 3[^]*no disk/);
  });
});
