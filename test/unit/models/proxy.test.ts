import assert from "node:assert/strict";
import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { followProxyVariables } from "../../../src/cli/proxy";
import { fakeContext } from "../../support/callContext";
import { HELLO, useEndpoint } from "./endpoint";

describe("the command line's proxy", () => {
  const lab = useEndpoint();
  const [dispatcher, { lookup }] = [getGlobalDispatcher(), dns];
  const tunnels: string[] = [];
  let address: string;
  const portOf = () => Number(new URL(lab.server.url).port);
  /** It leads only to the scripted model, and refuses HTTPS. */
  const proxy = createServer().on("connect", ({ url = "" }, socket) => {
    tunnels.push(url);
    if (url.endsWith(":443")) return void socket.end("HTTP/1.1 407 Sign in\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const onward = connect(portOf(), "127.0.0.1");
    for (const end of [socket, onward]) end.on("error", () => end.destroy());
    socket.pipe(onward).pipe(socket);
  });
  before(async () => {
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    address = `127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    // Every name is loopback, so that a direct request never leaves the machine.
    dns.lookup = ((_name: string, options: object, done: () => void) =>
      lookup("127.0.0.1", options, done)) as never;
  });
  afterEach(() => {
    setGlobalDispatcher(dispatcher);
    tunnels.length = 0;
  });
  after(() => {
    dns.lookup = lookup;
    proxy.close();
  });
  const ask = (baseUrl: string) =>
    lab.model({ endpoint: lab.endpoint({ baseUrl }) }).complete(HELLO, fakeContext());

  const routes: [host: string, NO_PROXY: string, isProxied: boolean][] = [
    ["llm.lab.invalid", "", true],
    ["llm.lab.invalid", "other.invalid", true],
    ["llm.lab.invalid", "other.invalid, .lab.invalid", false],
    ["llm.lab.invalid", "*", false],
    ["127.0.0.1", "", false],
    ["localhost", "other.invalid", false],
  ];
  for (const [host, NO_PROXY, isProxied] of routes) {
    it(`is ${isProxied ? "used" : "not used"} for ${host} with NO_PROXY="${NO_PROXY}"`, async () => {
      await followProxyVariables({ http_proxy: address, NO_PROXY });
      assert.equal((await ask(`http://${host}:${portOf()}/v1`)).text, "Hi");
      assert.deepEqual(tunnels, isProxied ? [`${host}:${portOf()}`] : []);
    });
  }

  it("is HTTPS_PROXY for a hosted model, and its refusal is not retried", async () => {
    await followProxyVariables({ HTTPS_PROXY: `http://${address}` });
    await assert.rejects(ask("https://llm.lab.invalid/v1"), /can't be used.*407/);
    assert.deepEqual(tunnels, ["llm.lab.invalid:443"]);
  });

  it("names a variable that is no address, and does not show it", () =>
    assert.rejects(followProxyVariables({ HTTPS_PROXY: "http://me:secret@" }), {
      message: "HTTPS_PROXY is not a proxy's address. Write it as http://host:port.",
    }));
});
