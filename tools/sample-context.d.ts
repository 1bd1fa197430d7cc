// What the manual's samples may use without declaring it.

type Output<T> = import("@pulumi/pulumi").Output<T>;

declare const assert: Record<"equal" | "deepEqual", (actual: unknown, expected: unknown) => void>;
declare const emulator: import("pulumi-plumbline/emulator").Emulator;
declare const stack: import("@pulumi/pulumi/automation/index.js").Stack;
declare const metastore: import("pulumi-plumbline").Metastore;
declare const assignment: import("pulumi-plumbline").MetastoreAssignment;
declare const analytics: import("pulumi-plumbline").AzureWorkspace;
declare const accountId: string, deployerId: string, metastoreId: string, policyId: string, password: Output<string>;

/** A resource of `@pulumi/aws` or `@pulumi/azure-native`, which are too large to install for this. */
type Foreign<Outputs = object> = import("@pulumi/pulumi").CustomResource & {
  [Key in keyof Outputs]: Output<Outputs[Key]>;
};

declare const role: Foreign<{ arn: string }>, rolePolicy: Foreign;
declare const bucket: Foreign<{ bucket: string }>, bucketPolicy: Foreign;
declare const vpc: Foreign, subnets: Foreign[], securityGroup: Foreign, routes: Foreign;

declare const group: Foreign<{ name: string; location: string }>, network: Foreign, storage: Foreign;
declare const hosts: Foreign<{ name: string | undefined }>, containers: typeof hosts;
declare const azure: { authorization: { RoleAssignment: new (name: string, args: object) => Foreign } };
declare const storageBlobDataContributor: string;

type Maker = new (name: string, args: object) => Foreign;
declare const aws: { iam: { Role: Maker; RolePolicy: Maker } }, gcp: { storage: { BucketIAMMember: Maker } };
