import { z } from "zod";
import { type Http, path } from "../http";
import { allPages } from "../pages";
import { type SecurableKind, UNITY_CATALOG } from "./kinds";

/** A workspace that may use an isolated object. */
export interface Binding {
  readonly workspaceId: string;
  readonly readOnly: boolean;
}

const READ_ONLY = "BINDING_TYPE_READ_ONLY";

const Page = z.object({
  bindings: z
    .array(z.object({ workspace_id: z.union([z.number(), z.string()]), binding_type: z.string().nullish() }))
    .nullish(),
  next_page_token: z.string().nullish(),
});

export function bindingsOf(http: Http, kind: SecurableKind, name: string): Promise<Binding[]> {
  return allPages("workspace bindings", async (page_token) => {
    const query = { max_results: 0, page_token };
    const { bindings, next_page_token } = await http.json({ method: "GET", path: pathOf(kind, name), query }, Page);
    const items = (bindings ?? []).map(({ workspace_id, binding_type }) => ({
      workspaceId: String(workspace_id),
      readOnly: binding_type === READ_ONLY,
    }));
    return { items, next: next_page_token ?? undefined };
  });
}

/** Other bindings stay as they are. Adding a workspace that is bound already changes its type. */
export async function changeBindings(
  http: Http,
  kind: SecurableKind,
  name: string,
  { add = [], remove = [] }: { readonly add?: readonly Binding[]; readonly remove?: readonly Binding[] },
): Promise<void> {
  const onWire = (bindings: readonly Binding[]): object[] | undefined =>
    bindings.length === 0
      ? undefined
      : bindings.map(({ workspaceId, readOnly }) => ({
          workspace_id: BigInt(workspaceId),
          binding_type: readOnly ? READ_ONLY : "BINDING_TYPE_READ_WRITE",
        }));
  await http.send({ method: "PATCH", path: pathOf(kind, name), body: { add: onWire(add), remove: onWire(remove) } });
}

function pathOf({ securableType }: SecurableKind, name: string): string {
  return UNITY_CATALOG + path`/bindings/${securableType}/${name}`;
}
