import nock from "nock";
import { type Declare, DirectStack, emulated } from "../../direct/index.js";
import { SERVERLESS } from "./parts.js";

// The emulator's workspaces share its address, so these hosts are mocks. Only its clock is used.
const service = emulated();
const HOST = "https://dbc-1.example.test";
const RUNNING = { workspace_id: 7, workspace_name: "prod", deployment_name: "dbc-1", workspace_status: "RUNNING" };
const account = { accountId: "a", host: "accounts.example.test", auth: { token: "t" } };
const prod = (declare: Declare) => declare("AwsWorkspace", "prod", { ...SERVERLESS, account });

beforeEach(() => {
  nock.disableNetConnect();
  nock("https://accounts.example.test/api/2.0/accounts/a")
    .persist()
    .get("/workspaces")
    .reply(200, [])
    .post("/workspaces")
    .reply(200, RUNNING)
    .get("/workspaces/7")
    .reply(200, RUNNING);
});
afterEach(() => nock.cleanAll());
afterAll(() => nock.restore());

const lookUp = () => nock(HOST).get("/.well-known/databricks-config");
const notFound = () => Object.assign(new Error("getaddrinfo ENOTFOUND"), { code: "ENOTFOUND" });

test("a new workspace is done once its name is in DNS, whatever its host then answers", async () => {
  lookUp().times(3).replyWithError(notFound());
  const found = lookUp().reply(403);
  const stack = new DirectStack(service);

  const { statuses, warnings } = await stack.up(prod);

  expect(found.isDone()).toBe(true);
  expect({ statuses, warnings }).toEqual({ statuses: ["waiting for DNS, 0 s"], warnings: [] });
  expect(stack.resource("prod").id).toBe(`${HOST}/?o=7&a=a`);
});

test("a name that never reaches DNS gives a warning", async () => {
  lookUp().times(1000).replyWithError(notFound());

  const { warnings } = await new DirectStack(service).up(prod);

  expect(warnings).toEqual([expect.stringContaining(`${HOST} is not in DNS from here`)]);
});
