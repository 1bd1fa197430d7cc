import { type Cloud, cloudOf } from "../../../api/sign-in/clouds";
import { inWorkspaceOrAccount } from "../../../providers/scopes";
import type { Search } from "../exported-type";

const origin = inWorkspaceOrAccount((http) => http.origin);

/** Whether the place is on one of these clouds, or its host does not tell. */
export function mayBeOn({ place, runtime }: Search, ...clouds: Cloud["name"][]): boolean {
  const cloud = cloudOf(origin.connect(place, runtime))?.name;
  return cloud === undefined || clouds.includes(cloud);
}
