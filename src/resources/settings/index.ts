export { AccountSettings, type AccountSettingsArgs } from "./account-settings";
export { WorkspaceConf, type WorkspaceConfArgs } from "./workspace-conf";
export { WorkspaceSettings, type WorkspaceSettingsArgs } from "./workspace-settings";
