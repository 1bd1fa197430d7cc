// How clients reach a warehouse. These are worked out from its id and its workspace, and not read from the service, so
// they stay known in the preview of an update.

export function httpPathOf(id: string): string {
  return `/sql/1.0/warehouses/${encodeURIComponent(id)}`;
}

/** The API's own `jdbc_url` may begin with `jdbc:spark:`, which is for the legacy driver. */
export function jdbcUrlOf(origin: string, id: string): string {
  const host = origin.replace(/^https?:\/\//, "");
  const server = /:\d+$/.test(host) ? host : `${host}:443`;
  return `jdbc:databricks://${server}/default;transportMode=http;ssl=1;AuthMech=3;httpPath=${httpPathOf(id)};`;
}
