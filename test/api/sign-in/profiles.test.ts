import { diagnoseSignIn } from "../../../src/api/sign-in/diagnosis";
import { namedSources } from "../../../src/api/sign-in/profiles";
import { home, runtimeWith, saveProfiles } from "../setting";

const HOST = "https://etl.cloud.databricks.com";
const CLEAN = `[DEFAULT]\nhost = ${HOST}\ntoken = dapi#1;2=\n`;

function read(text) {
  saveProfiles(text);
  return namedSources(runtimeWith()).file.defaultProfile().values;
}

test.each([
  ["clean", CLEAN],
  ["with CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["with CR", CLEAN.replaceAll("\n", "\r")],
  ["with a byte-order mark", `\uFEFF${CLEAN}`],
  ["with comments", `; mine\n# too\n${CLEAN.replaceAll("\n", " # note\n")}`],
  ["with a comment in another encoding", Buffer.from(`# café\n${CLEAN}`, "latin1")],
  ["with double quotes", CLEAN.replace(/= (.*)/g, '= "$1"')],
  ["with single quotes and a comment", CLEAN.replace(/= (.*)/g, "= '$1' ; note")],
  ["with typographic quotes", CLEAN.replace(/= (.*)/g, "= “$1”")],
  ["with no spaces", CLEAN.replaceAll(" ", "")],
  ["with tabs and no-break spaces", CLEAN.replaceAll(" ", "\u00a0").replaceAll("\n", " \t\n\n\t")],
  ["with a long run of spaces", CLEAN.replace("token =", `token =${" ".repeat(500_000)}`)],
  ["with colons and capitals", CLEAN.replace("host =", "Host:").replace("token =", "TOKEN:")],
  ["with a small [default]", CLEAN.replace("DEFAULT", " default ")],
  ["with no header", CLEAN.replace("[DEFAULT]", "")],
  ["twice over", CLEAN + CLEAN],
  [
    "with a chosen default",
    `[__settings__]\ndefault_profile = a.b\n${CLEAN.replace("DEFAULT", "a.b")}[DEFAULT]\ncloud=gcp`,
  ],
  ["with a trailing slash", CLEAN.replace(HOST, `${HOST}/`)],
  ["with a bare host", CLEAN.replace(HOST, "ETL.cloud.databricks.com")],
])("a file saved %s reads the same", (_how, text) => {
  expect(read(text)).toEqual({ host: HOST, token: "dapi#1;2=" });
});

test("a host pasted from the browser gives the workspace's id", () => {
  expect(read(`[DEFAULT]\nhost = ${HOST}/compute?o=9007199254740993#job/1`)).toEqual({
    host: HOST,
    workspaceId: "9007199254740993",
  });
});

test.each([
  ["in UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le"), "Save it as UTF-8."],
  ["with a token on a line of its own", `${CLEAN}dapi-more`, /Line 4 of .* is neither "\[name\]" nor "key = value"/],
  ["with an open quote", CLEAN.replace("dapi", '"dapi'), /Line 3 of .* has a quote that is not closed/],
  ["with two tokens", `${CLEAN}token = dapi-2`, /Line 4 of .* gives token a second, different value in \[DEFAULT\]/],
  ["with a token for a host", "[DEFAULT]\nhost = dapi-1", /host in profile \[DEFAULT\] of .* is not a web address/],
  ["with plain http", CLEAN.replace("https", "http"), "uses plain http"],
  ["over 1 MiB", CLEAN + "\n".repeat(1 << 20), "over the limit of 1 MiB"],
])("a file saved %s gets a message that names the cause, and no token", (_how, text, message) => {
  saveProfiles(text);
  const { fault } = diagnoseSignIn(runtimeWith());
  expect(fault).toMatch(message);
  expect(fault).not.toContain("dapi");
});

test("a profile that is not there is told from those that are", () => {
  saveProfiles(`${CLEAN}[prod]\nhost = prod.test\n[__settings__]\nx = 1`);
  expect(diagnoseSignIn(runtimeWith({ DATABRICKS_CONFIG_PROFILE: "Prod" })).fault).toBe(
    `The profile [Prod], named by DATABRICKS_CONFIG_PROFILE, is not in ${home(".databrickscfg")}. It has: DEFAULT, prod.`,
  );
});

test("a profile inherits nothing from [DEFAULT]", () => {
  saveProfiles(`${CLEAN}[prod]\nhost = prod.test`);
  expect(diagnoseSignIn(runtimeWith({ DATABRICKS_CONFIG_PROFILE: "prod" }))).toMatchObject({
    host: "https://prod.test",
    methods: [{ type: "databricks-cli" }],
  });
});

test("a broken file does not trouble those who sign in without it", () => {
  saveProfiles("broken");
  expect(diagnoseSignIn(runtimeWith({ DATABRICKS_HOST: HOST, DATABRICKS_TOKEN: "t" })).methods).toEqual([
    { type: "pat", from: "DATABRICKS_TOKEN" },
  ]);
});

test.each([{}, { DATABRICKS_CONFIG_PROFILE: "prod" }])("a file that is not there is called so (%j)", (env) => {
  const { fault } = diagnoseSignIn(runtimeWith({ DATABRICKS_CONFIG_FILE: "~/mistyped", ...env }));
  expect(fault).toMatch(/mistyped.* does not exist/);
});
