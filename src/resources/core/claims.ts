import { type JsonObject, member, type Path, UNKNOWN, type Value } from "../../diff";
import { guarded, whenKnown } from "./known";

/** What a resource declares in a parent that other resources share. Nothing that another claims is removed. */
export interface Claim {
  /** Such as `libraries of cluster 0903-…`. Resources of different types meet where they spell it alike. */
  readonly parent: string;
  /** Another name of that parent, by which other resources may know it. */
  readonly alias?: string;
  /**
   * For a parent that state knows by an id and a program only by a name: its names, and the parents that the resource is
   * leaving. The resource is shown the claims in all of them, and others find its claim under each.
   */
  readonly related?: readonly string[];
  readonly items: readonly string[];
  /** Items that the resource needs and never removes, such as the directories above a file. */
  readonly needs?: readonly string[];
  /**
   * The list or block whose keys the items are. An update then never removes a claimed one, and the resource's own object
   * is claimed as well. Without it the items are all there is to the resource, and `delete` is skipped if they are claimed.
   */
  readonly at?: Path;
  /** A removal cannot be undone, so it waits until no resource of the program can still declare the item. */
  readonly isIrreversible?: boolean;
  /** The parent is the same one in every workspace, so the claim holds in them all. */
  readonly isGlobal?: boolean;
  /** There may be more items, which are not known yet. */
  readonly isPartial?: boolean;
}

/** The types that share one kind of parent, each with the claim that its arguments and its id come to. */
export type ClaimsByType = Readonly<Record<string, (args: never, id: string) => Claim | undefined>>;

/** A resource's claim, as far as it is known. If only the id is not, the parent holds {@link UNKNOWN} in its place. */
export function claimOf(
  claims: ClaimsByType | undefined,
  type: string,
  args: JsonObject,
  id: string = UNKNOWN,
): Claim | undefined {
  const claim = claims?.[type];
  return claim && whenKnown(() => claim(guarded(args) as never, id));
}

/** All that a claim keeps others from removing. */
export function keptBy({ items, needs = [] }: Claim): string[] {
  return [...items, ...needs];
}

/** The workspace or the account that some arguments name, less how to sign in there. */
export function placeIn({ workspace, account }: JsonObject): Value {
  if (account !== undefined) return account === UNKNOWN ? UNKNOWN : member(account, "accountId");
  if (workspace === undefined || workspace === UNKNOWN) return workspace;
  return { host: member(workspace, "host"), workspaceId: member(workspace, "workspaceId") };
}
