import { join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import { validate } from "../../src/index.js";
import { AWS_CONFIG } from "./aws.js";

jest.mock("pulumi-plumbline", () => jest.requireActual("../../src/index.js"), { virtual: true });

const GROUP = "/subscriptions/00000000-0000-0000-0000-000000000000/resourceGroups/data";
const CONFIG = {
  ...AWS_CONFIG,
  accountId: "00000000-0000-0000-0000-000000000000",
  resourceGroupName: "data",
  location: "westeurope",
  virtualNetworkId: `${GROUP}/providers/Microsoft.Network/virtualNetworks/data`,
  hostSubnet: "hosts",
  containerSubnet: "containers",
  ordersUrl: "jdbc:postgresql://db.example.com/shop",
  ordersPassword: "hunter2-hunter2",
  catalog: "main",
  schema: "shop",
  metastoreId: "00000000-0000-0000-0000-000000000000",
  officeAddresses: '["203.0.113.0/24"]',
  ciAddresses: '["198.51.100.7"]',
  repository: "acme/data",
  imageId: "ami-1",
};

const root = process.cwd();
afterEach(() => process.chdir(root));

test.each(["aws-workspace", "azure-workspace", "lakehouse", "nightly-etl", "office-hours", "quickstart"])(
  "the example %s passes validate, under mocks that know nothing of its outputs",
  async (name) => {
    await pulumi.runtime.setMocks({
      newResource: ({ name: resource, inputs }) => ({ id: `${resource}-id`, state: inputs }),
      call: ({ token }) => ({ id: token.endsWith("getNodeType") ? "m5d.large" : "16.4.x-scala2.12" }),
    });
    pulumi.runtime.setAllConfig(_.mapKeys(CONFIG, (_value, key) => `project:${key}`));
    process.chdir(join(root, "examples", name));
    await import(join(root, "examples", name, "index.ts"));

    expect(await validate()).toEqual(name === "nightly-etl" ? [expect.stringContaining("adds 3 files")] : []);
  },
);
