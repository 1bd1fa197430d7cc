// Prints the path of a Pulumi CLI, fetching or building one first if there is none.
import { findPulumi } from "./pulumi/find.js";

try {
  console.log(findPulumi());
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
