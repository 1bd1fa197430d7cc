import { readdirSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { resourceTypes } from "../../src/providers/registry.js";
import { fieldsOf } from "../../src/resources/core/index.js";
import { allSubjects } from "./subjects.js";

test("every resource is a subject of the contract", async () => {
  expect(_.difference(_.map([...resourceTypes()], "type"), _.map(await allSubjects(), "type"))).toEqual([]);
});

test("every file of subjects is run", () => {
  const files = readdirSync(join(__dirname, "subjects")).map((file) => file.replace(/ts$/, "test.ts"));
  expect(_.difference(files, readdirSync(__dirname))).toEqual([]);
});

test.each([...resourceTypes()])("every argument of $type has a rule", ({ definition: { schema, rules } }) => {
  expect(_.difference(Object.keys(fieldsOf(schema) ?? {}), Object.keys(rules))).toEqual([]);
});
