// What the manual's samples may use without declaring it.

declare const assert: { equal(actual: unknown, expected: unknown): void };
declare const emulator: import("pulumi-plumbline/emulator").Emulator;
declare const policyId: string;

/** Resources of another provider, such as `@pulumi/aws`. */
type Foreign<Key extends string = never> = import("@pulumi/pulumi").CustomResource &
  Record<Key, import("@pulumi/pulumi").Output<string>>;

declare const role: Foreign<"arn">, rolePolicy: Foreign;
declare const bucket: Foreign<"bucket">, bucketPolicy: Foreign;
declare const vpc: Foreign, subnets: Foreign[], securityGroup: Foreign, routes: Foreign;
