import type * as pulumi from "@pulumi/pulumi";
import { isMatch } from "lodash";
import { z } from "zod";
import { ignoringCase, inPlace, isObject, whole } from "../../diff";
import { exactlyOneOf, oneOf, type Optional, type Outputs, presenceIn, reportUnder, Resource, text } from "../core";
import { externalChecks, externalFields, externalRules } from "./external";
import { boundWorkspaces, type IsolatedArgs } from "./isolation";
import { sameUrl, securable, securableName, type SecurableOutputs, storageUrl } from "./securable";
import type { StorageCredential } from "./storage-credential";

const azureQueueFields = {
  /** The resource group of the storage account. It is needed if the credential is a service principal. */
  resourceGroup: text.optional(),
  /** The subscription of the storage account. It is needed if the credential is a service principal. */
  subscriptionId: text.optional(),
};

const fileEventQueue = z.strictObject({
  /** On AWS: `{}` has Databricks make an SQS queue. */
  managedSqs: z.strictObject({}).optional(),
  /** On Azure: Databricks makes a storage queue. */
  managedAqs: z.strictObject(azureQueueFields).optional(),
  /** On Google Cloud: `{}` has Databricks make a Pub/Sub subscription. */
  managedPubsub: z.strictObject({}).optional(),
  /** On AWS: an SQS queue of your own. */
  providedSqs: z
    .strictObject({
      /** Such as `https://sqs.eu-west-1.amazonaws.com/123456789012/events`. */
      queueUrl: text,
    })
    .optional(),
  /** On Azure: a storage queue of your own. */
  providedAqs: z
    .strictObject({
      /** Such as `https://acme.queue.core.windows.net/events`. */
      queueUrl: text,
      ...azureQueueFields,
    })
    .optional(),
  /** On Google Cloud: a Pub/Sub subscription of your own. */
  providedPubsub: z
    .strictObject({
      /** Such as `projects/acme/subscriptions/events`. */
      subscriptionName: text,
    })
    .optional(),
});

const schema = z.strictObject({
  ...externalFields,
  /** The path in cloud storage, such as `s3://acme-lake/sales`. It may not overlap another location. */
  url: storageUrl,
  /** The storage credential that reaches it. If this program makes the credential, give `credential` instead. */
  credentialName: securableName,
  /** Nothing can be written through it. Default: `false`. */
  readOnly: z.boolean().optional(),
  /** Where the credential does not suffice, the cluster's own credentials are tried. Default: `false`. */
  fallback: z.boolean().optional(),
  /** How clients encrypt what they write. */
  encryptionDetails: z
    .strictObject({
      /** Server-side encryption in S3. */
      sseEncryptionDetails: z
        .strictObject({
          /** Whether the key is in KMS, or is S3's own. */
          algorithm: oneOf("AWS_SSE_KMS", "AWS_SSE_S3").optional(),
          /** The key, for `"AWS_SSE_KMS"`. */
          awsKmsKeyArn: text.optional(),
        })
        .optional(),
    })
    .optional(),
  /** Databricks learns of new files from the cloud's notifications. Default: `true`. */
  enableFileEvents: z.boolean().optional(),
  /** The one queue that carries those notifications. Default: one that Databricks makes. */
  fileEventQueue: fileEventQueue.optional(),
  /** A create or an update does not try the storage. A read-only location on an empty path needs it. Default: `false`. */
  skipValidation: z.boolean().optional(),
});

export type ExternalLocationDeclaration = z.infer<typeof schema>;

/** A block whose fields make sense only together. The service adds its own to it, such as a queue's id. */
const oneChoice = inPlace({
  as: whole,
  satisfiedBy: (declared, live) => isObject(declared) && isObject(live) && isMatch(live, declared),
  staysIfRemoved: true,
});

export const externalLocationDefinition = securable<ExternalLocationDeclaration>({
  type: "ExternalLocation",
  schema,
  rules: {
    ...externalRules,
    url: inPlace({ as: sameUrl, reason: "no data is moved" }),
    credentialName: inPlace({ as: ignoringCase, reason: "follows a rename with no write" }),
    readOnly: inPlace({ clearWith: false }),
    fallback: inPlace({ clearWith: false }),
    encryptionDetails: oneChoice,
    enableFileEvents: inPlace({ clearWith: true }),
    fileEventQueue: oneChoice,
  },
  references: {
    credentialName: { as: "credential", to: { StorageCredential: "name" }, holds: true },
    ...boundWorkspaces,
  },
  holds: { contents: "its grants" },
  insteadOf: { effectiveFileEventQueue: "The service works that out. Write fileEventQueue." },
  checks: [
    ...externalChecks,
    ({ fileEventQueue: queue }, report) => {
      if (queue) exactlyOneOf(presenceIn(queue), fileEventQueue.keyof().options, reportUnder(report, "fileEventQueue"));
    },
    (args, report) => {
      if (presenceIn(args).fileEventQueue && args.enableFileEvents === false)
        report("fileEventQueue", "is not for a location whose enableFileEvents is false. Remove one of the two.");
    },
  ],
  advice: [
    ({ changes }) =>
      changes.some(({ path: [field], kind, effect }) => field === "url" && kind === "changed" && effect !== "none")
        ? "gets another url. No data is moved, and what lies outside the new url can no longer be reached through it."
        : undefined,
  ],
});

export interface ExternalLocationArgs extends IsolatedArgs<Optional<ExternalLocationDeclaration, "credentialName">> {
  /** The storage credential, in place of `credentialName`. It brings its workspace. */
  credential?: pulumi.Input<StorageCredential>;
}

export interface ExternalLocation extends Omit<Outputs<ExternalLocationDeclaration>, "name">, SecurableOutputs {}

/**
 * A path in cloud storage, with the credential that reaches it. Its create is retried while the cloud spreads a new role,
 * and it is deleted only if nothing depends on it. Its files are never deleted.
 *
 * @example
 * const lake = new ExternalLocation("lake", { url: "s3://acme-lake", credentialName: "lake" });
 * new Catalog("sales", { storageRoot: pulumi.interpolate`${lake.url}/sales` });
 */
export class ExternalLocation extends Resource {
  constructor(name: string, args: ExternalLocationArgs, opts?: pulumi.CustomResourceOptions) {
    super(externalLocationDefinition, name, args, opts);
  }
}
