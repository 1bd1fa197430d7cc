import { Configs } from "../networking/configs";
import { Configurations } from "./configurations";
import { AccountEnvironment } from "./environment";

/** Everything that a workspace's fields can refer to. */
export class WorkspaceSources extends AccountEnvironment {
  readonly configurations = new Configurations(this);
  readonly connectivityConfigs = new Configs(this);
}
