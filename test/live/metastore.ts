// A region has one metastore, which all of its workspaces share. So a run makes none, and only reads the one that it finds.
import _ from "lodash";
import { getMetastore } from "../../src/lookups/metastore.js";
import type { Outcome } from "./contract.js";
import type { Offerings } from "./offerings.js";
import { requireMetastore } from "./securables.js";
import type { Traffic } from "./traffic.js";
import type { Workspace } from "./workspace.js";

export async function* checkMetastore(
  workspace: Workspace,
  { cloud }: Offerings,
  { requests }: Traffic,
): AsyncGenerator<Outcome> {
  const id = await requireMetastore(workspace);
  const check = async () => {
    requests.splice(0);
    const metastore = await getMetastore();
    expect(metastore).toMatchObject({ id, metastoreId: id, cloud, name: expect.stringMatching(/./) });
    expect(metastore.globalMetastoreId).toBe(`${cloud}:${metastore.region}:${id}`);
    expect(_.filter(requests, "write")).toEqual([]);
  };
  const failures = await check().then(_.stubArray, (error: Error) => [error]);
  yield { name: "getMetastore gives the workspace's metastore (read only)", failures };
}
