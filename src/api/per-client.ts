import type { Http } from "./http";

/** Makes one thing for each client, so that the resources of a workspace share its lists and polls. */
export function perClient<T>(make: (http: Http) => T): (http: Http) => T {
  const made = new WeakMap<Http, T>();
  return (http) => {
    if (!made.has(http)) made.set(http, make(http));
    return made.get(http) as T;
  };
}
