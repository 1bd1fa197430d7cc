import { createRequire } from "node:module";
import { InvokeResponse } from "@pulumi/pulumi/proto/provider_pb";
import fc from "fast-check";
import { readInvokeAnswer } from "../../src/sdk-internals/invoke-answer.js";
import { secretInput } from "../../src/sdk-internals/wire-values.js";

const { Struct } = createRequire(require.resolve("@pulumi/pulumi"))("google-protobuf/google/protobuf/struct_pb");

/** The bytes that the SDK's own classes write for an answer. */
const bytesOf = (returned) =>
  Buffer.from(new InvokeResponse().setReturn(Struct.fromJavaScript(returned)).serializeBinary());

test("any value comes back as the SDK's classes wrote it", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { depthSize: "small" },
      fc.constantFrom(null, true, false, 0, ""),
      fc.double({ noNaN: true }),
      fc.string({ unit: "grapheme" }),
      fc.array(tie("value")),
      fc.dictionary(fc.string({ unit: "grapheme", maxLength: 4 }), tie("value"), { noNullPrototype: true }),
    ),
  }));
  fc.assert(
    fc.property(value, (outputs) => void expect(readInvokeAnswer(bytesOf({ outputs }))).toEqual({ outputs })),
    { seed: 7, numRuns: 300 },
  );
});

test("secrets are in the clear, also one inside another", () => {
  const outputs = { list: [secretInput("a")], auth: { ...secretInput(""), value: { token: secretInput("b") } } };

  expect(readInvokeAnswer(bytesOf(outputs))).toEqual({ list: ["a"], auth: { token: "b" } });
});

test("a key named __proto__ is only a key", () => {
  const bytes = bytesOf({ tags: { __Proto__: { team: "data" } } });
  bytes.write("p", bytes.indexOf("Proto"));

  expect(JSON.stringify(readInvokeAnswer(bytes))).toBe('{"tags":{"__proto__":{"team":"data"}}}');
});

test("keys come in order, however the engine wrote them", () => {
  const bytes = bytesOf({ outputs: { key1: 1, key2: 2, key3: 3 } });
  bytes.write("key4", bytes.indexOf("key1"));

  expect(JSON.stringify(readInvokeAnswer(bytes))).toBe('{"outputs":{"key2":2,"key3":3,"key4":1}}');
});

test("a field that a later engine adds is passed over", () => {
  const field = Buffer.from([(15 << 3) | 2, 2, 1, 1]);

  expect(readInvokeAnswer(Buffer.concat([field, bytesOf({ name: "dev" }), field]))).toEqual({ name: "dev" });
});

test("an answer that is cut off is an error", () => {
  expect(() => readInvokeAnswer(bytesOf({ name: "dev" }).subarray(0, -5))).toThrow("out of range");
});
