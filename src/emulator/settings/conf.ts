import _ from "lodash";
import { refusal } from "../kernel/reply";
import { perWorkspace } from "../kernel/workspace";

const isFlag = (value: string): boolean => value === "true" || value === "false";

/** The keys, each with the values that it takes. */
const KEYS: Record<string, (value: string) => boolean> = {
  enableIpAccessLists: isFlag,
  enableTokensConfig: isFlag,
  maxTokenLifetimeDays: (value) => /^\d+$/.test(value) && Number(value) <= 730,
  enableVerboseAuditLogs: isFlag,
  enableDbfsFileBrowser: isFlag,
  enableResultsDownloading: isFlag,
  enableExportNotebook: isFlag,
  enableNotebookTableClipboard: isFlag,
  enableUploadDataUis: isFlag,
  enforceUserIsolation: isFlag,
  storeInteractiveNotebookResultsInCustomerAccount: isFlag,
};

/** The conf of one workspace. A key that has been set can never be unset. */
export class Conf {
  readonly #keys = new Map(Object.entries(KEYS));
  readonly #values = new Map<string, string>();

  /** `null` for a key that was never set. */
  get(key: string): string | null {
    return this.#values.get(key) ?? null;
  }

  /** The keys that are set. */
  all(): Record<string, string> {
    return Object.fromEntries(this.#values);
  }

  requireKeys(keys: string[]): void {
    const invalid = keys.filter((key) => !this.#keys.has(key));
    if (invalid.length > 0) throw refusal(400, "BAD_REQUEST", `Invalid keys: ${JSON.stringify(invalid)}`);
  }

  /** Sets all the values or none. `approve` sees each valid one first, and may refuse it. */
  set(values: Record<string, string>, approve: (key: string, value: string) => void = () => undefined): void {
    this.requireKeys(Object.keys(values));
    const refused = _.omitBy(values, (value, key) => this.#keys.get(key)?.(value) ?? false);
    if (!_.isEmpty(refused))
      throw refusal(400, "BAD_REQUEST", `Some values are not allowed: ${JSON.stringify(refused)}`);
    for (const [key, value] of Object.entries(values)) approve(key, value);
    for (const [key, value] of Object.entries(values)) this.#values.set(key, value);
  }

  withdraw(key: string): void {
    this.requireKeys([key]);
    this.#keys.delete(key);
    this.#values.delete(key);
  }
}

export const confOf = perWorkspace(() => new Conf());
