import { z } from "zod";
import { asSet } from "../../diff";
import { text } from "../core";
import { immutable } from "./configuration";
import { longName } from "./formats";
import { givenAtCreate } from "./names";

export const registeredEndpoint = text.refine(
  (id) => !id.startsWith("vpce-"),
  "is an id from AWS. Register the endpoint with a VpcEndpoint, and give that resource's id",
);

/** What the networks of both clouds have. */
export const networkFields = {
  /** The name in the account console, of 4 characters or more. Default: the Pulumi name. */
  networkName: longName.optional(),
  /** The private endpoints through which clusters reach Databricks. */
  vpcEndpoints: z
    .strictObject({
      /** The id of the `VpcEndpoint` for the workspace's API. */
      restApi: z.array(registeredEndpoint).min(1).optional(),
      /** The id of the `VpcEndpoint` for the secure cluster connectivity relay. */
      dataplaneRelay: z.array(registeredEndpoint).min(1).optional(),
    })
    .optional(),
};

export const networkRules = {
  networkName: givenAtCreate,
  vpcEndpoints: immutable(),
  "vpcEndpoints.restApi": immutable({ as: asSet }),
  "vpcEndpoints.dataplaneRelay": immutable({ as: asSet }),
};
