import { metastoreSummary } from "../../api/catalog/metastore-summary";
import { isMissing } from "../../api/databricks";
import type { Http } from "../../api/http";
import type { Finding } from "./findings";

const subject = "Metastore";

/** Only Unity Catalog needs a metastore, so nothing that is found here is a fault. */
export async function examineMetastore(workspace: Http): Promise<Finding> {
  try {
    const { metastore_id, name } = await metastoreSummary(workspace);
    const id = metastore_id as string;
    return { subject, verdict: "ok", text: typeof name === "string" ? `${name} (${id})` : id };
  } catch (error) {
    const { message, cause } = error as Error;
    const text = isMissing(cause)
      ? "none. To use Unity Catalog, attach one with a MetastoreAssignment, or ask an account admin to."
      : `not known: ${message}\nIf the program uses Unity Catalog, check that this identity may call its API.`;
    return { subject, verdict: "note", text };
  }
}
