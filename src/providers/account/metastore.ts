// An update takes up to four steps, in an order that never shuts the deployer out:
//
// 1. The new name. It is the likeliest to be refused, and nothing has then been written.
// 2. The root credential, which is an object of its own inside the metastore.
// 3. The fields that changed, with the id of a new root credential.
// 4. The owner, alone, as the old owner keeps no rights.
import { isEmpty, omit } from "lodash";
import { type MetastoreDetails, type Metastores, metastoresOf } from "../../api/account/metastores";
import { isMissing } from "../../api/databricks";
import { ServiceError } from "../../api/errors";
import { compact, isSame, type JsonObject, type Value } from "../../diff";
import {
  isSameRegion,
  type MetastoreDeclaration,
  metastoreDefinition,
  SET_AFTER_CREATE,
} from "../../resources/account/metastore";
import { fromWire, toWire } from "../../resources/core";
import { changedFields } from "../factories/changed-fields";
import type { CreateStep, Handler, Step } from "../handler";
import { Refusal } from "../lifecycle/failure";
import { inAccount } from "../scopes";
import { declarable } from "../factories/declarable";
import { withAdvice } from "./creation";
import { deleteMetastore } from "./metastore-delete";
import { renameMetastore } from "./metastore-rename";
import {
  credentialOutputsOf,
  credentialValueOf,
  readRootCredential,
  SET_ROOT_CREDENTIAL,
  writeRootCredential,
} from "./metastore-root-credential";
import type { LiveMetastore, MetastoreUpdate } from "./metastore-steps";

const { schema } = metastoreDefinition;

const ONE_YEAR_IN_SECONDS = 365 * 24 * 60 * 60;

/** An owning group that was made a moment ago may still be unknown. */
const WHILE_OWNER_SPREADS = { when: isMissing, forSeconds: 60 };

export const metastore: Handler<MetastoreDeclaration, Metastores, LiveMetastore> = {
  definition: metastoreDefinition,
  scope: inAccount(metastoresOf),
  idKey: (id) => id.toLowerCase(),
  completeId: (_step, given) => Promise.resolve(given.toLowerCase()),

  listing: {
    isFull: false,
    list: async (api) => (await api.list()).map(({ metastore_id: id, name }) => ({ id, name })),
  },

  async read(step, id) {
    const details = await step.api.get(id);
    if (!details) return undefined;
    const root = step.args.rootCredential ? await readRootCredential(step.api, details) : undefined;
    const fields = { ...fromWire(schema, details), storageRoot: rootAsGiven(step, details) };
    const value = compact({ ...fields, rootCredential: root && credentialValueOf(root) });
    return {
      value: declarable(metastoreDefinition, value, step.declared, step.applied as Value),
      outputs: {
        cloud: details.cloud ?? undefined,
        globalMetastoreId: details.global_metastore_id ?? undefined,
        ...credentialOutputsOf(root),
      },
      raw: { ...details, rootCredential: root },
    };
  },

  find: ({ api, args }, options) =>
    api.cache.find(({ name }) => name.toLowerCase() === args.name?.toLowerCase(), options),

  async create(step) {
    if (step.args.region === undefined)
      throw new Refusal(
        "was not created, as there is no metastore of its name to adopt, and a new one needs a region.",
      );
    const body = toWire(schema, omit(step.declared, SET_AFTER_CREATE));
    const id = await step
      .once(async () => (await step.api.create(body)).metastore_id)
      .catch(async (error: unknown) => Promise.reject(await withOccupant(step, error)));
    return { id, needsUpdate: true };
  },

  async update(step) {
    const { api, id } = step;
    const { name, owner, rootCredential: _credential, ...fields } = changedFields(step);
    if (name !== undefined) await renameMetastore(step, name as string);

    const storageRootCredentialId = await writeRootCredential(step);
    const body = compact({ storageRootCredentialId, ...fields, ...tokenLifetimeFor(step, fields) });
    if (!isEmpty(body)) await api.update("PUT", id, toWire(schema, body));
    step.tasks.delete(SET_ROOT_CREDENTIAL);

    if (owner !== undefined) await api.update("PUT", id, { owner }, { retry: WHILE_OWNER_SPREADS });
    // Only a read gives the outputs of a new root credential.
    const after = step.args.rootCredential ? await metastore.read(step, id) : undefined;
    return { outputs: after?.outputs, value: after?.value };
  },

  delete: deleteMetastore,
};

/**
 * The service adds a folder to the root that it is given. That the folder is named by the id is not confirmed, so any
 * other is taken off too, if the declared root is what remains.
 */
function rootAsGiven(
  { rules, args }: Step<MetastoreDeclaration, Metastores>,
  { storage_root: root, metastore_id: id }: MetastoreDetails,
): string | undefined {
  const [, above, folder] = /^(.+\/\/.+)\/([^/]+)\/*$/.exec(root ?? "") ?? [];
  const isAdded = folder === id || (above !== undefined && isSame(rules.field("storageRoot"), above, args.storageRoot));
  return isAdded ? above : root || undefined;
}

/** The service takes a scope only together with a lifetime. */
function tokenLifetimeFor({ target }: MetastoreUpdate, fields: JsonObject): JsonObject {
  if (fields.deltaSharingScope === undefined) return {};
  const lifetime = target.deltaSharingRecipientTokenLifetimeInSeconds ?? ONE_YEAR_IN_SECONDS;
  return { deltaSharingRecipientTokenLifetimeInSeconds: lifetime };
}

/** The words with which a second metastore in a region is refused are not documented, so it is known by there being one. */
async function withOccupant(
  { api, args }: CreateStep<MetastoreDeclaration, Metastores>,
  error: unknown,
): Promise<Error> {
  const isRefused = error instanceof ServiceError && [400, 409].includes(error.status);
  const others = isRefused ? await api.list().catch(() => []) : [];
  const occupant = others.find(({ region }) => isSameRegion(region, args.region));
  if (!occupant) return error as Error;
  return withAdvice(
    error,
    `An account has one metastore in a region, and this region has ${occupant.name} (${occupant.metastore_id}). To use ` +
      `it, give its id to a MetastoreAssignment. To manage it here, declare its name with ifExists: "adopt".`,
  );
}
