import type { CredentialDetails, MetastoreDetails, Metastores } from "../../api/account/metastores";
import type { MetastoreDeclaration } from "../../resources/account/metastore";
import type { UpdateStep } from "../handler";

/** A metastore as the service gives it. Its root credential is read only if the program declares one. */
export type LiveMetastore = MetastoreDetails & { readonly rootCredential?: CredentialDetails };

export type MetastoreUpdate = UpdateStep<MetastoreDeclaration, Metastores, LiveMetastore>;
