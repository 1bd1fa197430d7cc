import { type Networking, networkingOf } from "../../api/networking/networking";
import type { Scope } from "../handler";
import { inAccount } from "../scopes";

export const networkingScope: Scope<Networking> = inAccount(networkingOf);
