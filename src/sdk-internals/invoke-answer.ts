// The SDK's protobuf classes make several objects for each value that they read, which is slow for the state of a large
// stack. This reads the same bytes straight into plain values. The field numbers are those of Pulumi's `InvokeResponse`
// and of `google.protobuf.Struct`.
import * as pulumi from "@pulumi/pulumi";
import { Reader } from "protobufjs/minimal";

/** How to read each field of a message, by its number. */
type Fields = Readonly<Record<number, (reader: Reader) => unknown>>;

const VALUE: Fields = {
  1: (reader) => (reader.int32(), null),
  2: (reader) => reader.double(),
  3: (reader) => reader.string(),
  4: (reader) => reader.bool(),
  5: readStruct,
  6: (reader) => valuesIn(reader, LIST),
};
const LIST: Fields = { 1: readValue };
/** The engine writes both fields of an entry, even an empty key, and in this order. */
const ENTRY: Fields = { 1: (reader) => reader.string(), 2: readValue };
const STRUCT: Fields = { 1: (reader) => valuesIn(reader, ENTRY) };
const RESPONSE: Fields = { 1: readStruct };

/** What an invoke has returned, with its secrets in the clear. */
export function readInvokeAnswer(bytes: Buffer): unknown {
  return valuesIn(Reader.create(bytes), RESPONSE, bytes.length)[0];
}

function readValue(reader: Reader): unknown {
  return valuesIn(reader, VALUE)[0];
}

/** The engine writes the keys in another order each time, and what is made of them must be the same in every run. */
function readStruct(reader: Reader): unknown {
  const entries = valuesIn(reader, STRUCT) as [key: string, value: unknown][];
  const struct = Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  return pulumi.runtime.isRpcSecret(struct) ? struct.value : struct;
}

/** The values of a message's known fields, in order. A message inside another begins with its length. */
function valuesIn(reader: Reader, fields: Fields, length = reader.uint32()): unknown[] {
  const end = reader.pos + length;
  const values: unknown[] = [];
  while (reader.pos < end) {
    const tag = reader.uint32();
    const read = fields[tag >>> 3];
    if (read) values.push(read(reader));
    else reader.skipType(tag & 7);
  }
  return values;
}
