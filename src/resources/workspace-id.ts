/** Where a workspace is. None of it changes in the workspace's life. */
export interface WorkspaceLocation {
  readonly host: string;
  readonly workspaceId: string;
  readonly accountId?: string;
  readonly azureResourceId?: string;
}

/**
 * The id of a workspace resource: its address in a browser, then any ARM id. In the preview of an update the engine keeps
 * an id known and forgets the outputs, so the id holds the whole location. A stored format.
 */
export function formatWorkspaceId({ host, workspaceId, accountId, azureResourceId }: WorkspaceLocation): string {
  const account = accountId === undefined ? "" : `&a=${encodeURIComponent(accountId)}`;
  return `${host}/?o=${workspaceId}${account}${azureResourceId === undefined ? "" : `#${azureResourceId}`}`;
}

/** `undefined` for any other text, such as the service's own id in the `import` option. */
export function parseWorkspaceId(id: string): WorkspaceLocation | undefined {
  const [, host, workspaceId, account, azureResourceId] =
    /^([^?]+)\/\?o=(\d+)(?:&a=([^#]+))?(?:#(.+))?$/.exec(id) ?? [];
  if (host === undefined || workspaceId === undefined) return undefined;
  return {
    host,
    workspaceId,
    ...(account !== undefined && { accountId: decodeURIComponent(account) }),
    ...(azureResourceId !== undefined && { azureResourceId }),
  };
}
