export { Catalog, type CatalogArgs } from "./catalog";
export { RegisteredModel, type RegisteredModelArgs } from "./registered-model";
export { Schema, type SchemaArgs } from "./schema";
export { Volume, type VolumeArgs } from "./volume";
