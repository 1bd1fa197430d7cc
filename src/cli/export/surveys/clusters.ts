import { pick } from "lodash";
import { isObject, type JsonObject, member, type Value } from "../../../diff";
import { lastAskedFor, ownLibraries, type RawCluster } from "../../../providers/compute/cluster-read";
import { hasFailed, keyOfStatus } from "../../../providers/compute/library-states";
import { governed } from "../../../providers/compute/policy-paths";
import type { ComputeApi } from "../../../providers/compute/scope";
import { specLessDerived } from "../../../providers/compute/spec-request";
import type { Live } from "../../../providers/handler";
import { looksSecret } from "../../credential-text";
import { exported } from "../exported-type";

/** These change with no edit, so what the last edit asked for says nothing of them. */
const BESIDE_EDITS = ["numWorkers", "autoscale", "isPinned"];

export const clusters = exported<ComputeApi, RawCluster>({
  type: "Cluster",

  async chosen(live, api, note) {
    const { value, raw } = live;
    const policy = await governed(api.policies.asLastRead, value, value);
    const spec = specLessDerived({ target: value, live: value, declared: {}, ...policy });
    const asked = await lastAskedFor(api, raw.details);
    return {
      ...(asked ? { ...sharedWith(asked, spec), ...pick(spec, BESIDE_EDITS) } : spec),
      ...(spec.isSingleNode === true && { numWorkers: undefined }),
      applyPolicyDefaultValues: asked?.applyPolicyDefaultValues === true || undefined,
      libraries: await soundLibraries(api, live, note),
    };
  },
});

/** The live values at the paths that were asked for. */
function sharedWith(asked: JsonObject, live: JsonObject): JsonObject {
  const shared = Object.entries(live).flatMap(([key, value]): [string, Value][] => {
    const part = member(asked, key);
    if (part === undefined) return [];
    return [[key, isObject(part) && isObject(value) ? sharedWith(part, value) : value]];
  });
  return Object.fromEntries(shared);
}

/** Declaring a library that failed would install it again. */
async function soundLibraries(
  api: ComputeApi,
  live: Live<RawCluster>,
  note: (text: string) => void,
): Promise<JsonObject[]> {
  const own = await ownLibraries(api.policies.asLastRead, live);
  for (const key of own.filter(hasFailed).map(keyOfStatus)) {
    const library = looksSecret("", key) ? "a library whose address holds a credential" : key;
    note(`could not install ${library}, which stays undeclared.`);
  }
  return own.filter((status) => !hasFailed(status)).map(({ library }) => library as JsonObject);
}
