import { z } from "zod";
import { count, extraField, oneOf, softLimit, text } from "../core";
import { openBlock } from "./open-block";

export const healthCheckTypes = [
  "EC2",
  "ELB",
  "TARGET_GROUP",
  "HCS",
  "ECS_CLUSTER_INSTANCE",
  "K8S_NODE",
  "NOMAD_NODE",
  "OPSWORKS",
] as const;

const dynamicSize = z.strictObject({
  /** The amount to start from. */
  baseSize: count.optional(),
  /** What it grows with. */
  resource: oneOf("CPU", "MEMORY").optional(),
  /** How much each unit of that adds. */
  sizePerResourceUnit: count.optional(),
  ...extraField,
});

const tagging = z.strictObject({
  /** Whether they get the tags. Default: `false`. */
  shouldTag: z.boolean().optional(),
});

const ebs = z.strictObject({
  /** The size in GB. */
  volumeSize: z.int().min(1).optional(),
  /** The type, such as `"gp3"`. */
  volumeType: text.optional(),
  /** The operations a second to provision. */
  iops: count.optional(),
  /** MiB a second, for `gp3`: 125 to 2000. */
  throughput: softLimit(count, { min: 125, max: 2000 }).optional(),
  /** Whether the volume is encrypted. */
  encrypted: z.boolean().optional(),
  /** The key that encrypts it. */
  kmsKeyId: text.optional(),
  /** The snapshot that it starts from. */
  snapshotId: text.optional(),
  /** Whether it goes with its instance. */
  deleteOnTermination: z.boolean().optional(),
  /** A size that grows with the instance, in place of `volumeSize`. */
  dynamicVolumeSize: openBlock(dynamicSize).optional(),
  /** Operations that grow with the instance, in place of `iops`. */
  dynamicIops: openBlock(dynamicSize).optional(),
  ...extraField,
});

const blockDeviceMapping = z.strictObject({
  /** The device, such as `"/dev/xvda"`. */
  deviceName: text,
  /** An instance store, such as `"ephemeral0"`, in place of `ebs`. */
  virtualName: text.optional(),
  /** Leaves out a device that the image has. Spot's clients give `true`, and EC2's give `""`. */
  noDevice: z.union([z.boolean(), z.string()]).optional(),
  /** An EBS volume. */
  ebs: ebs.optional(),
  ...extraField,
});

const networkInterface = z.strictObject({
  /** The interface's position. The primary one is 0. */
  deviceIndex: count,
  /** Whether it gets a public address. */
  associatePublicIpAddress: z.boolean().optional(),
  /** Whether it goes with its instance. */
  deleteOnTermination: z.boolean().optional(),
  /** The subnet that it is in. */
  subnetId: text.optional(),
  /** What it is for. */
  description: z.string().optional(),
  /** An existing interface to attach, in place of a new one. */
  networkInterfaceId: text.optional(),
  /** Its security groups. */
  groups: z.array(text).optional(),
  /** Whether it gets an IPv6 address. */
  associateIpv6Address: z.boolean().optional(),
  /** Its private address. */
  privateIpAddress: text.optional(),
  /** Several private addresses. */
  privateIpAddresses: z
    .array(
      z.strictObject({
        /** The address. */
        privateIpAddress: text,
        /** Whether it is the primary one. */
        primary: z.boolean().optional(),
      }),
    )
    .optional(),
  /** How many more private addresses AWS picks for it. */
  secondaryPrivateIpAddressCount: count.optional(),
  ...extraField,
});

const loadBalancer = z.strictObject({
  /** The kind of balancer. */
  type: oneOf("CLASSIC", "TARGET_GROUP"),
  /** Its name, which a classic one needs. */
  name: text.optional(),
  /** Its ARN, which a target group needs. */
  arn: text.optional(),
  ...extraField,
});

export const launchSpecificationSchema = z.strictObject({
  /** The AMI. */
  imageId: text.optional(),
  /** An AMI for each architecture, in place of `imageId`. */
  images: z
    .array(
      z.strictObject({
        /** The AMI. */
        id: text,
      }),
    )
    .min(1)
    .optional(),
  /** The security groups. */
  securityGroupIds: z.array(text).min(1),
  /** Turns on CloudWatch's detailed monitoring. Default: `false`. */
  monitoring: z.boolean().optional(),
  /** The script that an instance runs at its start, as plain text. The library encodes it. */
  userData: z.string().optional(),
  /** User data that is already in Base64, such as gzip, in place of `userData`. */
  userDataBase64: z.string().optional(),
  /** The script that an instance runs before it is terminated, as plain text. The library encodes it. */
  shutdownScript: z.string().optional(),
  /** A script that is already in Base64, in place of `shutdownScript`. */
  shutdownScriptBase64: z.string().optional(),
  /** The name of the SSH key pair. */
  keyPair: text.optional(),
  /** Whether instances are EBS-optimized. */
  ebsOptimized: z.boolean().optional(),
  /** Whether instances share their hardware. Default: `"default"`. */
  tenancy: oneOf("default", "dedicated").optional(),
  /** The instance profile, by name or by ARN. */
  iamRole: z
    .strictObject({
      /** The instance profile's name. */
      name: text.optional(),
      /** The instance profile's ARN. */
      arn: text.optional(),
    })
    .optional(),
  /** The volumes. */
  blockDeviceMappings: z.array(blockDeviceMapping).optional(),
  /** The network interfaces. */
  networkInterfaces: z.array(networkInterface).optional(),
  /** The settings of the instance metadata service. */
  metadataOptions: z
    .strictObject({
      /** `"required"` allows only IMDSv2. */
      httpTokens: oneOf("optional", "required"),
      /** How many hops a token may travel: 1 to 64. */
      httpPutResponseHopLimit: softLimit(z.int().min(1), { max: 64 }).optional(),
      /** Whether the metadata shows the instance's tags. */
      instanceMetadataTags: oneOf("enabled", "disabled").optional(),
      ...extraField,
    })
    .optional(),
  /** The settings of burstable instances. */
  creditSpecification: z
    .strictObject({
      /** Whether they may burst beyond their credits. */
      cpuCredits: oneOf("standard", "unlimited"),
    })
    .optional(),
  /** The settings of the processor. */
  cpuOptions: z
    .strictObject({
      /** 1 turns off simultaneous multithreading. */
      threadsPerCore: z.int().min(1),
    })
    .optional(),
  /** The instances' tags. Those that others add stay. */
  tags: z
    .array(
      z.strictObject({
        /** The key. */
        tagKey: text,
        /** The value. */
        tagValue: z.string(),
      }),
    )
    .optional(),
  /** What else gets the instances' tags. */
  resourceTagSpecification: z
    .strictObject({
      /** Volumes. */
      volumes: tagging.optional(),
      /** Snapshots. */
      snapshots: tagging.optional(),
      /** Network interfaces. */
      enis: tagging.optional(),
      /** Images. */
      amis: tagging.optional(),
    })
    .optional(),
  /** The balancers that instances are registered with. */
  loadBalancersConfig: z
    .strictObject({
      /** The balancers. Those that others add stay. */
      loadBalancers: z.array(loadBalancer).optional(),
    })
    .optional(),
  /** Classic balancers by name, the older form of `loadBalancersConfig`. */
  loadBalancerNames: z.array(text).optional(),
  /** What judges an instance's health. */
  healthCheckType: oneOf(...healthCheckTypes).optional(),
  /** Seconds after its launch before an instance's health counts. Default: 300. */
  healthCheckGracePeriod: count.optional(),
  /** Seconds for which an instance may be unhealthy before it is replaced. */
  healthCheckUnhealthyDurationBeforeReplacement: count.optional(),
  /** Replaces unhealthy instances. Default: `true`. */
  autoHealing: z.boolean().optional(),
  ...extraField,
});
