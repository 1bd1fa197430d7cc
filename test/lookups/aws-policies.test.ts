import * as pulumi from "@pulumi/pulumi";
import _ from "lodash";
import * as plumbline from "../../src/index.js";
import { settled } from "../../src/sdk-internals/outputs.js";

const awsAccountId = "123456789012";
const RESTRICTED = {
  policyType: "restricted",
  awsAccountId,
  region: "eu-west-1",
  vpcId: "vpc-1",
  securityGroupId: "sg-1",
} as const;
const statementsOf = async (policy: Promise<{ json: string }>) => JSON.parse((await policy).json).Statement;
const actionsOf = (statements) => _.uniq(_.flatMap(statements, "Action")).sort();
const crossAccount = (args) => statementsOf(plumbline.getAwsCrossAccountPolicy(args));

test.each([
  [{}, "arn:aws:iam::414351767826:root"],
  [{ awsPartition: "aws-us-gov" }, "arn:aws-us-gov:iam::044793339203:root"],
  [{ awsPartition: "aws-us-gov-dod" }, "arn:aws-us-gov:iam::170661010020:root"],
  [{ forLogDelivery: true }, expect.stringMatching(/^arn:aws:iam::414351767826:role\/SaasUsageDeliveryRole-/)],
])("the cross-account role with %j trusts Databricks for one account only", async (args, AWS) => {
  expect(await statementsOf(plumbline.getAwsAssumeRolePolicy({ externalId: "acme", ...args }))).toEqual([
    {
      Effect: "Allow",
      Principal: { AWS },
      Action: "sts:AssumeRole",
      Condition: { StringEquals: { "sts:ExternalId": "acme" } },
    },
  ]);
});

test("only a managed VPC lets Databricks build networks, and the restricted policy drops no action", async () => {
  const [managed, customer, restricted] = await Promise.all(
    [{}, { policyType: "customer" }, RESTRICTED].map(crossAccount),
  );

  expect(_.difference(actionsOf(customer), actionsOf(managed))).toEqual([]);
  expect(_.difference(actionsOf(managed), actionsOf(customer))).toEqual(
    expect.arrayContaining(["ec2:CreateVpc", "ec2:DeleteSubnet"]),
  );
  expect(actionsOf(restricted)).toEqual(actionsOf(customer));
  expect(actionsOf(managed).filter((action) => !/^(ec2|iam):[A-Za-z]+$/.test(action))).toEqual([]);
  expect(actionsOf(managed)).not.toContain("iam:PassRole");
});

test("the restricted policy stops and edits only what is tagged or in the VPC", async () => {
  const statements = await crossAccount({ ...RESTRICTED, passRoles: [`arn:aws:iam::${awsAccountId}:role/etl`] });
  const allowing = (action: string) => statements.filter(({ Action }) => [Action].flat().includes(action));
  const ec2 = `arn:aws:ec2:eu-west-1:${awsAccountId}`;

  expect(allowing("ec2:TerminateInstances")).toMatchObject([
    { Resource: [`${ec2}:instance/*`], Condition: { StringEquals: { "ec2:ResourceTag/Vendor": "Databricks" } } },
  ]);
  expect(allowing("ec2:RevokeSecurityGroupIngress")).toMatchObject([
    { Resource: `${ec2}:security-group/sg-1`, Condition: { StringEquals: { "ec2:vpc": `${ec2}:vpc/vpc-1` } } },
  ]);
  const [[open], guarded] = _.partition(allowing("ec2:RunInstances"), "NotResource");
  expect(open.NotResource.toSorted()).toEqual(_.flatMap(_.filter(guarded, "Condition"), "Resource").sort());
  expect(allowing("iam:PassRole")).toMatchObject([{ Resource: [`arn:aws:iam::${awsAccountId}:role/etl`] }]);
});

test("the root bucket is opened to one Databricks account", async () => {
  expect(
    await statementsOf(plumbline.getAwsBucketPolicy({ bucket: "root", databricksE2AccountId: "acme" })),
  ).toMatchObject([
    {
      Principal: { AWS: "arn:aws:iam::414351767826:root" },
      Resource: ["arn:aws:s3:::root", "arn:aws:s3:::root/*"],
      Condition: { StringEquals: { "aws:PrincipalTag/DatabricksAccountId": "acme" } },
    },
  ]);
});

test("a storage credential's role may assume itself, and uses the key only if there is one", async () => {
  const [role, kmsName] = [`arn:aws:iam::${awsAccountId}:role/lake`, `arn:aws:kms:eu-west-1:${awsAccountId}:key/1`];
  const args = { awsAccountId, roleName: "lake" };
  const access = (more = {}) =>
    statementsOf(plumbline.getAwsUnityCatalogPolicy({ ...args, bucketName: "lake", ...more }));

  expect(await statementsOf(plumbline.getAwsUnityCatalogAssumeRolePolicy({ ...args, externalId: "42" }))).toMatchObject(
    [
      {
        Principal: { AWS: expect.stringContaining("UCMasterRole") },
        Condition: { StringEquals: { "sts:ExternalId": "42" } },
      },
      { Condition: { ArnLike: { "aws:PrincipalArn": role }, StringEquals: { "sts:ExternalId": "42" } } },
    ],
  );
  expect(_.find(await access(), { Action: "sts:AssumeRole" })).toMatchObject({ Resource: role });
  expect(_.differenceWith(await access({ kmsName }), await access(), _.isEqual)).toMatchObject([{ Resource: kmsName }]);
});

test.each([
  ["getAwsBucketPolicy", { bucket: "*" }, "bucket must be a bucket's name alone"],
  [
    "getAwsUnityCatalogPolicy",
    { awsAccountId, bucketName: "lake", roleName: "*" },
    "roleName must be the name of an IAM role",
  ],
  [
    "getAwsCrossAccountPolicy",
    { ...RESTRICTED, vpcId: undefined },
    'vpcId is required where policyType is "restricted"',
  ],
  ["getAwsCrossAccountPolicy", { vpcId: "vpc-1" }, "vpcId restricts nothing unless"],
  ["getAwsCrossAccountPolicy", { ...RESTRICTED, awsAccountId: "1234-5678-9012" }, "must be the 12 digits"],
])("%s refuses %j", (name, args, message) => expect(plumbline[name](args)).rejects.toThrow(message));

test("a policy is the real one under mocks too", async () => {
  await pulumi.runtime.setMocks({ newResource: () => ({ id: "", state: {} }), call: () => ({ json: "mocked" }) });
  expect(await settled(plumbline.getAwsBucketPolicyOutput({ bucket: pulumi.output("root") }).json)).toContain(
    "s3:::root/*",
  );
});
