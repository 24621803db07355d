import { Problem } from "../problem";

/** Sends this process's requests through the proxy that the environment names. The editor does that for itself. */
export async function followProxyVariables(env: NodeJS.ProcessEnv): Promise<void> {
  const [httpProxy, httpsProxy] = [proxyIn(env, "HTTP_PROXY"), proxyIn(env, "HTTPS_PROXY")];
  if (!httpProxy && !httpsProxy) return;
  const { routeThrough } = await import("./proxyRoutes");
  routeThrough({ httpProxy, httpsProxy, noProxy: valueIn(env, "NO_PROXY") });
}

function proxyIn(env: NodeJS.ProcessEnv, name: string): string {
  const value = valueIn(env, name);
  const url = value === "" || value.includes("://") ? value : `http://${value}`;
  // The value is not shown, since it may hold a password.
  if (url && !(URL.canParse(url) && /^(https?|socks5?):/i.test(url)))
    throw new Problem("input", `${name} is not a proxy's address. Write it as http://host:port.`);
  return url;
}

function valueIn(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name.toLowerCase()] || env[name] || "").trim();
}
