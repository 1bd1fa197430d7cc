import type * as pulumi from "@pulumi/pulumi";
import { z } from "zod";
import { awsId, awsRegion } from "../../resources/account/formats";
import type { Check, Inputs } from "../../resources/core";
import { type Calculation, type LookupOptions, lookUp, lookUpOutput } from "../lookup";
import { actions, type Allowance, arnIn, awsAccountId, type AwsPolicy, partitionField, policyOf } from "./iam";

const schema = z.strictObject({
  /**
   * `"managed"` if Databricks makes the VPC, `"customer"` for your own, or `"restricted"` for your own with the role held to
   * that VPC and to what Databricks has tagged. Default: `"managed"`.
   */
  policyType: z.enum(["managed", "customer", "restricted"]).optional(),
  /** The ARNs of the roles that clusters may take as instance profiles. */
  passRoles: z.array(z.string().regex(/^arn:aws[a-z-]*:iam::\S+$/, "must be the ARN of an IAM role")).optional(),
  /** For `"restricted"`: the id of your AWS account. */
  awsAccountId: awsAccountId.optional(),
  /** For `"restricted"`: the VPC's region. */
  region: awsRegion.optional(),
  /** For `"restricted"`: the VPC. */
  vpcId: awsId("vpc", "a VPC").optional(),
  /** For `"restricted"`: the security group. The role then serves only the workspace that has it. */
  securityGroupId: awsId("sg", "a security group").optional(),
  ...partitionField,
});

export type GetAwsCrossAccountPolicyArgs = z.infer<typeof schema>;

const ec2 = (names: string): string[] => actions("ec2", names);

const DESCRIBING = ec2(`DescribeAvailabilityZones DescribeFleetHistory DescribeFleetInstances DescribeFleets
  DescribeIamInstanceProfileAssociations DescribeInstances DescribeInstanceStatus DescribeInternetGateways
  DescribeLaunchTemplates DescribeLaunchTemplateVersions DescribeNatGateways DescribeNetworkAcls DescribePrefixLists
  DescribeReservedInstancesOfferings DescribeRouteTables DescribeSecurityGroups DescribeSpotInstanceRequests
  DescribeSpotPriceHistory DescribeSubnets DescribeVolumes DescribeVpcAttribute DescribeVpcs GetLaunchTemplateData
  GetSpotPlacementScores`);
const REQUESTING = ec2(`AssignPrivateIpAddresses CancelSpotInstanceRequests CreateFleet CreateLaunchTemplate
  CreateLaunchTemplateVersion CreateTags DeleteFleets DeleteLaunchTemplate DeleteLaunchTemplateVersions DeleteTags
  ModifyFleet ModifyLaunchTemplate RequestSpotInstances`);
const BUILDING_A_VPC = ec2(`AllocateAddress AssociateDhcpOptions AssociateRouteTable AttachInternetGateway
  CreateDhcpOptions CreateInternetGateway CreateNatGateway CreateRoute CreateRouteTable CreateSecurityGroup CreateSubnet
  CreateVpc CreateVpcEndpoint DeleteDhcpOptions DeleteInternetGateway DeleteNatGateway DeleteRoute DeleteRouteTable
  DeleteSecurityGroup DeleteSubnet DeleteVpc DeleteVpcEndpoints DetachInternetGateway DisassociateRouteTable
  ModifyVpcAttribute ReleaseAddress`);

// The restricted policy allows each of these on some resources only.
const ON_INSTANCES =
  ec2(`AssociateIamInstanceProfile DisassociateIamInstanceProfile ReplaceIamInstanceProfileAssociation
  TerminateInstances`);
const ATTACHING = ec2("AttachVolume DetachVolume");
const ON_RULES = ec2(`AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress RevokeSecurityGroupEgress
  RevokeSecurityGroupIngress`);
const RESTRICTABLE = [...ON_INSTANCES, ...ATTACHING, ...ON_RULES, ...ec2("CreateVolume DeleteVolume RunInstances")];

const RESTRICTIONS = ["awsAccountId", "region", "vpcId", "securityGroupId"] as const;

const checkRestrictions: Check<GetAwsCrossAccountPolicyArgs> = (args, report) => {
  const isRestricted = args.policyType === "restricted";
  for (const field of RESTRICTIONS.filter((name) => isRestricted && args[name] === undefined))
    report(field, 'is required where policyType is "restricted".');
  // Someone who names a VPC believes that the role is held to it.
  for (const field of (["vpcId", "securityGroupId"] as const).filter(
    (name) => !isRestricted && args[name] !== undefined,
  ))
    report(field, 'restricts nothing unless policyType is "restricted". Set that, or remove it.');
};

function restricted(args: GetAwsCrossAccountPolicyArgs): Allowance[] {
  const arn = (resource: string): string =>
    arnIn(args, `ec2:${args.region ?? ""}:${args.awsAccountId ?? ""}:${resource}`);
  const every = (...kinds: string[]): string[] => kinds.map((kind) => arn(`${kind}/*`));
  const tagged = (key: string): Pick<Allowance, "Condition"> => ({
    Condition: { StringEquals: { [`${key}/Vendor`]: "Databricks" } },
  });
  const inVpc = { Condition: { StringEquals: { "ec2:vpc": arn(`vpc/${args.vpcId ?? ""}`) } } };
  const [made, image, network] = [
    every("instance", "volume"),
    every("image"),
    every("network-interface", "security-group", "subnet"),
  ];
  const run = "ec2:RunInstances";
  return [
    { Sid: "RunTagged", Action: run, Resource: made, ...tagged("aws:RequestTag") },
    { Sid: "RunTaggedImages", Action: run, Resource: image, ...tagged("aws:ResourceTag") },
    { Sid: "RunInTheVpc", Action: run, Resource: network, ...inVpc },
    { Sid: "RunWithAnythingElse", Action: run, NotResource: [...made, ...image, ...network] },
    { Sid: "ManageTaggedInstances", Action: ON_INSTANCES, Resource: every("instance"), ...tagged("ec2:ResourceTag") },
    { Sid: "AttachTaggedVolumes", Action: ATTACHING, Resource: made, ...tagged("ec2:ResourceTag") },
    { Sid: "CreateTaggedVolumes", Action: "ec2:CreateVolume", Resource: every("volume"), ...tagged("aws:RequestTag") },
    { Sid: "DeleteTaggedVolumes", Action: "ec2:DeleteVolume", Resource: every("volume"), ...tagged("ec2:ResourceTag") },
    {
      Sid: "EditTheSecurityGroup",
      Action: ON_RULES,
      Resource: arn(`security-group/${args.securityGroupId ?? ""}`),
      ...inVpc,
    },
  ];
}

const calculation: Calculation<GetAwsCrossAccountPolicyArgs, AwsPolicy> = {
  name: "getAwsCrossAccountPolicy",
  schema,
  checks: [checkRestrictions],
  calculate(args) {
    const { policyType = "managed", passRoles = [] } = args;
    const more = { managed: [...RESTRICTABLE, ...BUILDING_A_VPC], customer: RESTRICTABLE, restricted: [] }[policyType];
    return policyOf([
      { Sid: "Compute", Action: [...DESCRIBING, ...REQUESTING, ...more].sort(), Resource: "*" },
      {
        Sid: "SpotServiceRole",
        Action: actions("iam", "CreateServiceLinkedRole PutRolePolicy"),
        Resource: arnIn(args, "iam::*:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"),
        Condition: { StringLike: { "iam:AWSServiceName": "spot.amazonaws.com" } },
      },
      passRoles.length > 0 && { Sid: "InstanceProfiles", Action: "iam:PassRole", Resource: passRoles },
      ...(policyType === "restricted" ? restricted(args) : []),
    ]);
  },
};

/**
 * The permissions of a workspace's cross-account role, with which Databricks launches machines. It makes no call.
 *
 * @example
 * const { json } = getAwsCrossAccountPolicyOutput({ policyType: "customer" });
 */
export function getAwsCrossAccountPolicy(args: GetAwsCrossAccountPolicyArgs = {}): Promise<AwsPolicy> {
  return lookUp(calculation, args);
}

/** `getAwsCrossAccountPolicy`, for arguments that may be outputs. */
export function getAwsCrossAccountPolicyOutput(
  args: Inputs<GetAwsCrossAccountPolicyArgs> = {},
  opts?: LookupOptions,
): pulumi.Output<AwsPolicy> {
  return lookUpOutput(calculation, args, opts);
}
