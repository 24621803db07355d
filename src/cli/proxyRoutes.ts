import { Agent, EnvHttpProxyAgent, setGlobalDispatcher } from "undici";

const LOOPBACK = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:|\/|$)/;

/** Routes `fetch` through proxies, except to loopback: a proxy's own is not this machine's. */
export function routeThrough(proxies: EnvHttpProxyAgent.Options): void {
  const direct = new Agent();
  setGlobalDispatcher(
    new EnvHttpProxyAgent(proxies).compose(
      (dispatch) => (request, handler) =>
        LOOPBACK.test(String(request.origin))
          ? direct.dispatch(request, handler)
          : dispatch(request, handler),
    ),
  );
}
