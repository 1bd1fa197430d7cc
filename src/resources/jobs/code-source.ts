import { oneOf } from "../core";

export const sourceField = {
  /** Where the code is. Default: `"GIT"` if the job has a `gitSource`, else `"WORKSPACE"`. */
  source: oneOf("WORKSPACE", "GIT").optional(),
};
