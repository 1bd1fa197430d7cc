import type { Json, JsonObject } from "../../diff";
import type { Claim, ClaimsByType } from "../core";
import { LIBRARY_KINDS, libraryKey } from "./library-spec";

export function claimOnLibraries(clusterId: string, libraries: readonly object[]): Claim {
  return {
    parent: `libraries of cluster ${clusterId}`,
    items: libraries.map((library) => libraryKey(library as Json)),
  };
}

/** The library that a `Library` declares. It is taken key by key, since the connection may be unknown when the rest is not. */
export function libraryIn(args: object): JsonObject {
  const kinds = LIBRARY_KINDS.filter((kind) => kind in args);
  return Object.fromEntries(kinds.map((kind) => [kind, (args as JsonObject)[kind]]));
}

export const libraryClaims: ClaimsByType = {
  Cluster: (args: { libraries?: object[] }, id) => ({
    ...claimOnLibraries(id, args.libraries ?? []),
    at: ["libraries"],
  }),
  Library: (args: { clusterId: string }) => claimOnLibraries(args.clusterId, [libraryIn(args)]),
};
