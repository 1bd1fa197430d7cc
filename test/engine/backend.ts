import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { temporaryFolder } from "./folders.js";

export interface StoredResource {
  readonly urn: string;
  readonly type: string;
  readonly id?: string;
  readonly inputs: Record<string, unknown>;
  readonly outputs: Record<string, unknown>;
  /** Set on partial state. */
  readonly initErrors?: string[];
  /** Set on a replaced resource that is yet to be deleted. */
  readonly delete?: boolean;
}

/** A file backend. Stacks that share one can refer to each other. */
export class Backend {
  private readonly folder = temporaryFolder();
  readonly url = pathToFileURL(this.folder).href;

  /** Leaves what `pulumi stack init` would, without the cost of running it. */
  createStack(project: string, stack: string): void {
    const file = this.stateFile(project, stack);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(join(this.folder, ".pulumi", "meta.yaml"), "version: 1\n");
    const empty = { version: 3, checkpoint: { stack: `organization/${project}/${stack}`, latest: { manifest: {} } } };
    writeFileSync(file, JSON.stringify(empty), { flag: "wx" });
  }

  stateText(project: string, stack: string): string {
    return readFileSync(this.stateFile(project, stack), "utf8");
  }

  resources(project: string, stack: string): StoredResource[] {
    return JSON.parse(this.stateText(project, stack)).checkpoint.latest?.resources ?? [];
  }

  private stateFile(project: string, stack: string): string {
    return join(this.folder, ".pulumi", "stacks", project, `${stack}.json`);
  }
}
