import { userDefinition } from "../../resources/access/user";
import { principalHandler } from "./principal";

export const user = principalHandler({
  definition: userDefinition,
  kind: "users",
  nameOf: ({ userName = "" }) => ({ attribute: "userName", value: userName }),
});
