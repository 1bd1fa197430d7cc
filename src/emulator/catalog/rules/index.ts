import type { TypeName } from "../types";
import { connection } from "./connection";
import { catalog, schema } from "./containers";
import { model, sqlFunction, table, volume } from "./contents";
import { credential } from "./credential";
import { externalLocation } from "./location";
import { metastore } from "./metastore";
import type { Rules } from "./rules";

export const RULES: Readonly<Record<TypeName, Rules>> = {
  metastore,
  catalog,
  schema,
  volume,
  model,
  table,
  function: sqlFunction,
  storageCredential: credential,
  serviceCredential: credential,
  externalLocation,
  connection,
};
