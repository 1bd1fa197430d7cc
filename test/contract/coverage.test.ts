import { readdirSync } from "node:fs";
import { join } from "node:path";
import _ from "lodash";
import { TYPE_NAMES } from "../../src/providers/registry.js";
import { gapsOf } from "./gaps.js";
import { allSubjects } from "./subjects.js";

test("every resource is a subject of the contract", async () => {
  expect(_.difference(TYPE_NAMES, _.map(await allSubjects(), "type"))).toEqual([]);
});

test("every file of subjects is run", () => {
  const files = readdirSync(join(__dirname, "subjects")).map((file) => file.replace(/ts$/, "test.ts"));
  expect(_.difference(files, readdirSync(__dirname))).toEqual([]);
});

test.each(TYPE_NAMES)(
  "every argument of %s is changed, and every promise tried, or a reason is given",
  async (type) => {
    expect(gapsOf(type, _.filter(await allSubjects(), { type }))).toEqual([]);
  },
);

describe("a gap is reported with what to write", () => {
  test.each([
    ["Add  fields: { maxClustersPerUser: { to:", (subject) => _.omit(subject, "fields.maxClustersPerUser")],
    ["Add  zeros: { args, sent }  or  lacks: { zeros:", (subject) => _.omit(subject, "zeros")],
    ["Remove lacks.zeros", (subject) => ({ ...subject, lacks: { zeros: "It has none" } })],
    ["Remove isRepetition", (subject) => ({ ...subject, isRepetition: true })],
    ["name is changed. Remove", (subject) => ({ ...subject, fields: { ...subject.fields, name: "It is fixed" } })],
    ["title is not an argument", (subject) => ({ ...subject, fields: { ...subject.fields, title: { to: "a" } } })],
  ])("%s", async (advice, spoil) => {
    const subject = _.find(await allSubjects(), { type: "ClusterPolicy" });
    expect(gapsOf("ClusterPolicy", [spoil(subject)])).toEqual([expect.stringContaining(advice)]);
  });
});
