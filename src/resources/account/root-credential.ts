// The root credential is a field of its metastore, and no resource of its own. Each of the two names the other, and
// the service deletes neither while the other stands, so as two resources they could not be destroyed in any order.
import { mapKeys, mapValues, pick, pickBy } from "lodash";
import { z } from "zod";
import { ignoringCase, inPlace, type JsonObject, option, type RuleTable } from "../../diff";
import { CLOUD_IDENTITIES, insteadOfOutputs } from "../catalog/credential";
import { securableName } from "../catalog/securable";
import {
  type StorageCredentialArgs,
  type StorageCredentialDeclaration,
  storageCredentialDefinition as storage,
} from "../catalog/storage-credential";
import { fieldsOf, type Inputs, rulesUnder } from "../core";

/** Reads hide the secrets of these identities. */
export const SECRET_IDENTITIES = ["azureServicePrincipal", "cloudflareApiToken"] as const;

export const IDENTITIES = [...CLOUD_IDENTITIES, ...SECRET_IDENTITIES] as const;

export const DEFAULT_ROOT_CREDENTIAL_NAME = "metastore-root";

const ownFields = z.strictObject({
  /**
   * Its name among the metastore's storage credentials. Another name makes a new credential, and the old one stays.
   * Default: that of the present root credential, or else `"metastore-root"`.
   */
  name: securableName.optional(),
  /** A description. */
  comment: z.string().optional(),
});

/** The fields that are those of a `StorageCredential`. */
const SHARED = [...IDENTITIES, "skipValidation"] as const;

type Shared = (typeof SHARED)[number];

export interface RootCredential extends z.infer<typeof ownFields>, Pick<StorageCredentialDeclaration, Shared> {}

export interface RootCredentialArgs extends Inputs<z.infer<typeof ownFields>>, Pick<StorageCredentialArgs, Shared> {}

export const rootCredentialSchema = ownFields.extend(
  pick(fieldsOf(storage.schema), SHARED),
) as z.ZodType<RootCredential>;

const under = (path: string): string => `rootCredential.${path}`;

/** The entries of a table by path that are about an identity, moved to where the metastore has them. */
function ofIdentities<T>(table: Readonly<Record<string, T>> | undefined): Record<string, T> {
  const isOfIdentity = (path: string): boolean => IDENTITIES.some((identity) => identity === path.split(".")[0]);
  return mapKeys(
    pickBy(table, (_entry, path) => isOfIdentity(path)),
    (_entry, path) => under(path),
  );
}

const whileDeclared: RuleTable = {
  // Identities are compared as a storage credential's are, but none is ever worth replacing the metastore.
  ...mapValues(ofIdentities(storage.rules), ({ as, isAlwaysShown }) => inPlace({ as, isAlwaysShown })),
  ...rulesUnder("rootCredential", {
    name: inPlace({ as: ignoringCase, staysIfRemoved: true, reason: "another name makes a new credential" }),
    comment: inPlace({ clearWith: "" }),
    skipValidation: option(),
  }),
};

export const rootCredentialRules = { rootCredential: inPlace({ staysIfRemoved: true }), ...whileDeclared };

export const insteadOfRootCredentialOutputs = ofIdentities(insteadOfOutputs);

/** The parts of the metastore's definition that only its root credential needs. */
export const rootCredentialTraits = {
  secrets: storage.secrets?.map(under),
  references: ofIdentities(storage.references),
  // One identity can take the place of another, but no call takes the root credential away, so it stays whole.
  rulesFor: ({ rootCredential }: JsonObject): RuleTable =>
    rootCredential === undefined
      ? mapValues(whileDeclared, (rule) => (rule.isOption ? rule : { ...rule, staysIfRemoved: true as const }))
      : {},
};
