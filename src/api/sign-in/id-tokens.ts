import { z } from "zod";
import { SignInError } from "../errors";
import { path } from "../http";
import type { Runtime } from "../runtime";
import { readTextFile } from "../text-file";
import { parseUrl } from "./address";
import type { Lack } from "./method";
import { expandHome } from "./profiles";
import { reading } from "./settings";
import { askTokenService } from "./token-service";

/** Where an OIDC token comes from. It is read anew for each exchange, since it lives for minutes. */
export interface IdToken {
  readonly key: readonly unknown[];
  read(): Promise<string> | string;
}

export function fromVariable({ env }: Runtime, name: string): IdToken | Lack {
  // A token put where the variable's name belongs must not be echoed.
  if (!/^\w{1,64}$/.test(name)) return { lacks: "it must be the name of a variable, not the token itself" };
  const read = (): string => env[name]?.trim() ?? "";
  return read() ? { key: ["variable", name], read } : { lacks: `${name} is not set` };
}

export function fromFile(runtime: Runtime, file: string): IdToken | Lack {
  if (file.startsWith("eyJ")) return { lacks: "it must be the path of a file, not the token itself" };
  return {
    key: ["file", file],
    read() {
      const token = reading("the OIDC token's file", () => readTextFile(expandHome(runtime, file)))?.trim();
      if (token) return token;
      throw new SignInError(`${file} ${token === undefined ? "does not exist" : "is empty"}. It must hold the token.`);
    },
  };
}

/** The audience may be one that takes a call to find out. It must then follow from the rest of the grant's key. */
export function fromGitHub(runtime: Runtime, audience: string | (() => Promise<string>)): IdToken | Lack {
  const { ACTIONS_ID_TOKEN_REQUEST_URL: address, ACTIONS_ID_TOKEN_REQUEST_TOKEN: bearer } = runtime.env;
  if (!address || !bearer) {
    return runtime.env.GITHUB_ACTIONS
      ? { lacks: "the job gets no OIDC token. Give it the permission `id-token: write`" }
      : { lacks: "this is not a job of GitHub Actions", isIrrelevant: true };
  }
  return {
    key: ["github", typeof audience === "string" ? audience : undefined],
    async read() {
      const url = reading("ACTIONS_ID_TOKEN_REQUEST_URL", () => parseUrl(address));
      const query = { audience: typeof audience === "string" ? audience : await audience() };
      const call = { method: "GET", url, query, headers: { authorization: `Bearer ${bearer}` } } as const;
      return (await askTokenService(runtime, call, z.object({ value: z.string().min(1) }))).value;
    },
  };
}

export function fromAzureDevOps(runtime: Runtime): IdToken | Lack {
  const { SYSTEM_TEAMFOUNDATIONCOLLECTIONURI: address, SYSTEM_ACCESSTOKEN: bearer } = runtime.env;
  if (!address) return { lacks: "this is not a job of Azure Pipelines", isIrrelevant: true };
  if (!bearer) return { lacks: "the step gets no token. Add `SYSTEM_ACCESSTOKEN: $(System.AccessToken)` to its env" };
  const names = ["SYSTEM_TEAMPROJECTID", "SYSTEM_HOSTTYPE", "SYSTEM_PLANID", "SYSTEM_JOBID"];
  const unset = names.find((name) => !runtime.env[name]);
  if (unset) return { lacks: `${unset} is not set` };
  const [project = "", hub = "", plan = "", job = ""] = names.map((name) => runtime.env[name]);
  return {
    key: ["azure-devops"],
    async read() {
      const collection = reading("SYSTEM_TEAMFOUNDATIONCOLLECTIONURI", () => parseUrl(address));
      const call = {
        method: "POST",
        url:
          collection.href.replace(/\/$/, "") +
          path`/${project}/_apis/distributedtask/hubs/${hub}/plans/${plan}/jobs/${job}/oidctoken`,
        query: { "api-version": "7.2-preview.1" },
        headers: { authorization: `Bearer ${bearer}`, "content-type": "application/json" },
      } as const;
      return (await askTokenService(runtime, call, z.object({ oidcToken: z.string().min(1) }))).oidcToken;
    },
  };
}
