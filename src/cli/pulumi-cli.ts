import { z } from "zod";
import { runProgram } from "../api/run-program";
import type { Runtime } from "../api/runtime";

const TIMEOUT_SECONDS = 120;
const MAX_STATE_BYTES = 500_000_000;

const Config = z.record(z.string(), z.object({ value: z.string().optional(), secret: z.boolean().optional() }));

const State = z.object({
  deployment: z
    .object({
      resources: z
        .array(
          z.object({
            urn: z.string(),
            type: z.string(),
            id: z.string().optional(),
            outputs: z.record(z.string(), z.unknown()).optional(),
            /** The object was replaced, and waits to be deleted. */
            delete: z.boolean().optional(),
            /** The object was deleted to make way for its replacement, which is yet to be made. */
            pendingReplacement: z.boolean().optional(),
          }),
        )
        .default([]),
    })
    .prefault({}),
});

export type StackResource = z.infer<typeof State>["deployment"]["resources"][number];

/** Which stack is meant. Default: the one that is selected, of the project in the working directory. */
export interface StackChoice {
  readonly stack?: string;
  readonly cwd?: string;
}

/** How state marks a secret. */
const SECRET_KEY = "4dabf18193072939515e22adb298388d";

export async function pulumiVersion(env: Runtime["env"]): Promise<string> {
  return (await pulumi(env, ["version"])).trim();
}

/** A stack's config by full key, with secrets in the clear. */
export async function stackConfig(env: Runtime["env"], stack: StackChoice): Promise<Map<string, string | undefined>> {
  return new Map([...(await stackConfigEntries(env, stack))].map(([key, { value }]) => [key, value]));
}

/** The same, with which of the values are secret. */
export async function stackConfigEntries(
  env: Runtime["env"],
  stack: StackChoice,
): Promise<Map<string, z.infer<typeof Config>[string]>> {
  const printed = await pulumi(env, ["config", "--json", "--show-secrets", ...flagsOf(stack)]);
  try {
    return new Map(Object.entries(Config.parse(JSON.parse(printed))));
  } catch {
    throw new Error("`pulumi config` printed something other than config. Check that it is a current version.");
  }
}

/** The resources in a stack's state, with secrets in the clear. They reach this process through a pipe, and no file. */
export async function stackResources(env: Runtime["env"], stack: StackChoice): Promise<StackResource[]> {
  const printed = await pulumi(env, ["stack", "export", "--show-secrets", ...flagsOf(stack)]);
  const reveal = (_key: string, value: unknown): unknown => {
    const { [SECRET_KEY]: mark, plaintext } = (value ?? {}) as Record<string, unknown>;
    return mark !== undefined && typeof plaintext === "string" ? JSON.parse(plaintext, reveal) : value;
  };
  try {
    return State.parse(JSON.parse(printed, reveal)).deployment.resources;
  } catch {
    throw new Error("`pulumi stack export` printed something other than state. Check that it is a current version.");
  }
}

function flagsOf({ stack, cwd }: StackChoice): string[] {
  return [
    "--non-interactive",
    ...(stack === undefined ? [] : [`--stack=${stack}`]),
    ...(cwd === undefined ? [] : [`--cwd=${cwd}`]),
  ];
}

/** What to do about the failures that people meet most, by the CLI's words for each. */
const FIXES: readonly [RegExp, string][] = [
  [/incorrect passphrase/i, "The stack's passphrase is wrong. Set PULUMI_CONFIG_PASSPHRASE to the right one."],
  [
    /passphrase must be set/i,
    "The stack's secrets need its passphrase. Set PULUMI_CONFIG_PASSPHRASE or PULUMI_CONFIG_PASSPHRASE_FILE.",
  ],
  [/no stack named/i, "There is no stack of that name. Pass --stack one of those that `pulumi stack ls` lists."],
  [/no stack selected/i, "No stack is selected. Pass --stack, or run `pulumi stack select`."],
  [
    /no (Pulumi\.yaml|project file)|no current project|pass the fully qualified name/i,
    "There is no Pulumi project here. Run the command in the folder that holds Pulumi.yaml.",
  ],
  [/PULUMI_ACCESS_TOKEN must be set/, "Pulumi is not logged in. Run `pulumi login`, or set PULUMI_ACCESS_TOKEN."],
];

async function pulumi(env: Runtime["env"], args: readonly [string, ...string[]]): Promise<string> {
  const ending = await runProgram(
    "pulumi",
    args,
    { ...env, PULUMI_SKIP_UPDATE_CHECK: "true" },
    { seconds: TIMEOUT_SECONDS, maxBytes: MAX_STATE_BYTES },
  );
  if (ending.how === "done") return ending.stdout;
  if (ending.how === "missing")
    throw new Error("`pulumi` is not on the PATH. Install it: https://www.pulumi.com/docs/install/.");
  const said = ending.how === "failed" ? ending.reason.replace(/^error: /, "") : `no answer in ${TIMEOUT_SECONDS} s`;
  const [, fix] = FIXES.find(([words]) => words.test(said)) ?? [];
  throw new Error(fix ?? `\`pulumi ${args[0]}\` failed: ${said.replace(/\s+/g, " ")}`);
}
