import type { SecurableKind } from "../../api/catalog/kinds";
import type { Lineage } from "../../api/catalog/lineage";
import type { Securable, UnityCatalog } from "../../api/catalog/unity-catalog";
import type { ServiceError } from "../../api/errors";
import type { Call } from "../../api/http";
import { compact, type JsonObject } from "../../diff";
import { LINEAGE } from "../../resources/catalog/securable";
import type { Definition } from "../../resources/core";
import type { Step } from "../handler";

/** The arguments that the shared calls look at. */
export interface SecurableArgs {
  readonly name?: string;
  readonly owner?: string;
  readonly isolationMode?: string;
  readonly workspaceBindings?: readonly { readonly workspaceId: string | number; readonly readOnly?: boolean }[];
  readonly allowReplace?: boolean;
  readonly forceDestroy?: boolean;
  readonly forceUpdate?: boolean;
  readonly skipValidation?: boolean;
}

export type SecurableStep<Args> = Step<Args, UnityCatalog>;

/** What is particular to one type of object in a metastore. Values are spelt as arguments are. */
export interface SecurableType<Args extends SecurableArgs> {
  readonly definition: Definition<Args>;
  readonly kind: SecurableKind;
  /** Fields that only an update takes, beside the owner, the isolation and the bindings. */
  readonly afterCreate?: readonly (keyof Args & string)[];
  /** Fields that name an object to which this one is tied for life, beside its parents. */
  readonly tiedTo?: readonly (keyof Args & string)[];
  /** Adjusts the body of a create, or that of an update, which holds only what has changed. */
  toRequest?(fields: JsonObject, step: SecurableStep<Args>, live: JsonObject | undefined): JsonObject;
  /** Adjusts what a read shows, before it is compared with what is declared. */
  toValue?(value: JsonObject, step: SecurableStep<Args>, object: Securable): JsonObject | Promise<JsonObject>;
  /** The outputs beyond those that every type has. */
  outputsOf?(object: Securable): JsonObject;
  /** Refusals of a create or an update that pass. */
  readonly retryWrite?: Call["retry"];
  /** The way out of a refused create or update, if one is known. */
  adviceOn?(error: ServiceError): string | undefined;
  /** For a type that holds nothing, but that other objects use. It is not deleted while they do, unless `forceDestroy` says so. */
  readonly dependents?: {
    /** Those that the caller may see, such as `catalog sales`. */
    list?(api: UnityCatalog, object: Securable): Promise<string[]>;
    /** A sentence to add to a refused delete. */
    readonly note?: string;
    /** The service's delete takes no `force` and may not look for them, so this library does. */
    readonly isUnguarded?: true;
  };
  /**
   * For a type whose delete takes its contents without asking: those contents. It is not deleted while it has any, unless
   * `forceDestroy` says so. The other types are guarded by the service, and `forceDestroy` sends `force`.
   */
  unguardedContents?(api: UnityCatalog, object: Securable): Promise<string[]>;
}

/** The lineage that state holds for the object of this id. A namesake, or one that is being adopted, has none. */
export function storedLineage({ outputs }: Pick<SecurableStep<unknown>, "outputs">, id?: string): Lineage | undefined {
  const lineage = outputs[LINEAGE] as Lineage | undefined;
  return id === undefined || lineage?.levels.at(-1)?.id === id ? lineage : undefined;
}

export function outputsOf<Args extends SecurableArgs>(
  type: SecurableType<Args>,
  lineage: Lineage,
  object: Securable,
): JsonObject {
  const seen = { ...lineage, fullName: object.full_name } as unknown as JsonObject;
  return { metastoreId: lineage.metastoreId, [LINEAGE]: seen, ...compact({ ...type.outputsOf?.(object) }) };
}
