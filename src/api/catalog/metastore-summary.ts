import { z } from "zod";
import { isMissing } from "../databricks";
import type { Http } from "../http";
import type { RestObject } from "../rest-collection";
import { UNITY_CATALOG } from "./kinds";
import { unityCatalogOf } from "./unity-catalog";

const Summary = z.looseObject({ metastore_id: z.string() });

/** The metastore that a workspace is attached to. Unlike a read of the metastore by its id, this needs no admin. */
export async function metastoreSummary(http: Http): Promise<RestObject> {
  try {
    return await http.json({ method: "GET", path: `${UNITY_CATALOG}/metastore_summary` }, Summary);
  } catch (error) {
    // If the workspace has no metastore, this throws the error that says so and what to do.
    if (isMissing(error)) await unityCatalogOf(http).metastore();
    throw error;
  }
}
