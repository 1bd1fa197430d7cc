import type { Dispatcher } from "undici";
import type { Runtime } from "./runtime";
import { isLoopback } from "./sign-in/address";

/** The pool of kept-alive connections for an address: through the environment's proxy, unless that is ruled out. */
export function dispatcherFor(runtime: Runtime, url: URL, noProxy = false): Promise<Dispatcher> {
  // A proxy would take a loopback address for its own, and would see the token of a plain HTTP call.
  const options =
    noProxy || isLoopback(url.origin)
      ? { httpProxy: "", httpsProxy: "" }
      : {
          httpProxy: proxyIn(runtime, "HTTP_PROXY"),
          httpsProxy: proxyIn(runtime, "HTTPS_PROXY"),
          noProxy: variable(runtime, "NO_PROXY"),
        };
  return runtime.shared(["dispatcher", options], async () => new (await loadUndici()).EnvHttpProxyAgent(options));
}

/**
 * Loading undici makes its agent the dispatcher of every `fetch` in the process, unless there is one already. Node sets up
 * its own when one of fetch's classes is first used, so that comes first.
 */
function loadUndici(): Promise<typeof import("undici")> {
  new Headers();
  return import("undici");
}

function variable({ env }: Runtime, name: string): string {
  return (env[name.toLowerCase()] || env[name] || "").trim();
}

function proxyIn(runtime: Runtime, name: string): string {
  const text = variable(runtime, name);
  const url = !text || text.includes("://") ? text : `http://${text}`;
  if (!url || (/^(https?|socks5?):/i.test(url) && URL.canParse(url))) return url;
  throw new Error(
    `${name} is not an address such as http://proxy.example.com:3128. Percent-encode any password in it.`,
  );
}
