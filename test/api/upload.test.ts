import { UploadWatch } from "../../src/api/upload.js";

const MIB = 2 ** 20;
const chunk = new Uint8Array(MIB);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function started(mebibytes: number): UploadWatch {
  const watch = new UploadWatch({ size: mebibytes * MIB, chunks: () => Array(mebibytes).fill(chunk) }, 65);
  watch.start();
  return watch;
}

test("an upload that moves is never cut, and its answer gets more time the larger it is", async () => {
  const watch = started(100);

  for (const chunks = watch.chunks()[Symbol.asyncIterator](); !(await chunks.next()).done;)
    jest.advanceTimersByTime(64_000);
  jest.advanceTimersByTime(164_000);
  expect(watch.signal.aborted).toBe(false);

  jest.advanceTimersByTime(1_000);
  expect(watch.signal.aborted).toBe(true);
});

test("an upload that stands still is cut, and says how far it came", async () => {
  const watch = started(3);
  const chunks = watch.chunks();
  await chunks.next();
  await chunks.next();

  jest.advanceTimersByTime(65_000);

  expect(watch.signal.aborted).toBe(true);
  expect(watch.describeStall()).toBe(`stood still for 65 s, after ${MIB} of ${3 * MIB} bytes.`);
});

test("a watch that is stopped leaves no timer, even if the connection still reads", async () => {
  const watch = started(2);

  watch.stop();
  await watch.chunks().next();

  expect(jest.getTimerCount()).toBe(0);
});
