import { join } from "node:path";
import _ from "lodash";
import { emulated } from "../direct/index.js";
import { CHECKOUT, newStack } from "../engine/index.js";
import {
  AWS_CONFIG,
  contents,
  EDSGER,
  expectedContents,
  GRACE,
  leftInAccount,
  LESS_ONE_CLUSTER,
  LESS_ONE_USER,
  sorted,
} from "./aws.js";

const service = emulated({ clock: "real" });

test("a user and a cluster leave the program that makes their workspace, and then all of it goes", async () => {
  const folder = join(CHECKOUT, "examples/aws-workspace");
  const stack = await newStack(service, { folder, env: service.accountEnv, config: AWS_CONFIG });

  const preview = await stack.preview(undefined, { env: _.mapValues(service.accountEnv, () => undefined) });
  expect(preview).toMatchObject({ requests: [], warnings: [] });

  const { changes: made, outputs } = await stack.up();
  expect(made).toEqual(preview.changes);
  expect(outputs).toEqual({ url: service.url });
  expect(contents(service)).toEqual(expectedContents([GRACE, EDSGER], ["etl", "adhoc"]));

  const config = { ...LESS_ONE_USER, ...LESS_ONE_CLUSTER };
  const { changes, writes } = await stack.up(undefined, { config });
  expect(changes).toEqual({
    [EDSGER]: "delete",
    "GroupMembers:analysts": "update",
    "Permissions:analysts": "update",
    "Cluster:adhoc": "delete",
    "Permissions:adhoc": "delete",
  });
  expect(sorted(writes)).toEqual([
    "DELETE /api/2.0/preview/scim/v2/Users/:id",
    "PATCH /api/2.0/preview/scim/v2/Groups/:id",
    "POST /api/2.1/clusters/permanent-delete",
    "PUT /api/2.0/permissions/clusters/:id",
    "PUT /api/2.0/permissions/directories/:id",
  ]);
  expect(contents(service)).toEqual(expectedContents([GRACE], ["etl"]));
  await stack.expectQuiet(undefined, { config });

  const { warnings } = await stack.destroy({ env: { DATABRICKS_CLIENT_SECRET: service.rotateClientSecret() } });
  expect({ warnings, left: leftInAccount(service), state: stack.resources() }).toEqual({
    warnings: [],
    left: [],
    state: [],
  });
});
