import { EventEmitter } from "node:events";
import { endWithEngine } from "../../src/sdk-internals/engine-watch.js";

const mockSessions: EventEmitter[] = [];
jest.mock("node:http2", () => ({
  connect: () => {
    mockSessions.push(Object.assign(new EventEmitter(), { unref: () => undefined }));
    return mockSessions.at(-1);
  },
}));

beforeEach(() => jest.useFakeTimers());
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

test.each([
  { attempts: ["dropped", "ECONNREFUSED"], ends: true },
  { attempts: ["dropped", "ECONNRESET", "ECONNREFUSED"], ends: true },
  { attempts: ["dropped", "ECONNRESET", "dropped"], ends: false },
  { attempts: ["ECONNREFUSED"], ends: false },
])("after connections that are $attempts, the provider ends: $ends", ({ attempts, ends }) => {
  const exit = jest.spyOn(process, "exit").mockImplementation();
  endWithEngine("127.0.0.1:1");

  for (const attempt of attempts) {
    const session = mockSessions.pop();
    if (attempt === "dropped") session?.emit("connect");
    else session?.emit("error", { code: attempt });
    session?.emit("close");
    jest.runAllTimers();
  }

  expect(exit).toHaveBeenCalledTimes(ends ? 1 : 0);
  mockSessions.length = 0;
});
