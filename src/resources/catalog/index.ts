export { Catalog, type CatalogArgs } from "./catalog";
export { ExternalConnection, type ExternalConnectionArgs } from "./external-connection";
export { ExternalLocation, type ExternalLocationArgs } from "./external-location";
export { type GrantArgs, Grants, type GrantsArgs } from "./grants";
export { RegisteredModel, type RegisteredModelArgs } from "./registered-model";
export { Schema, type SchemaArgs } from "./schema";
export { ServiceCredential, type ServiceCredentialArgs } from "./service-credential";
export { StorageCredential, type StorageCredentialArgs } from "./storage-credential";
export { Volume, type VolumeArgs } from "./volume";
