import { gzipSync } from "node:zlib";
import { DirectStack, secret, UNKNOWN } from "../../direct/index.js";
import { launched, launching } from "./groups.js";
import { sent, spotSetting, workers } from "./setting.js";

const { service, deployed } = spotSetting();
const roll = { batchSizePercentage: 50 };
const TEXT = "#!/bin/sh\necho grüße\n";
const PLAIN = Buffer.from(TEXT).toString("base64");
const GZIP = gzipSync(TEXT).toString("base64");

describe.each(["userData", "shutdownScript"])("%s", (field) => {
  const asText = (value) => ({ roll, ...launching({ [field]: value }) });
  const encoded = (value) => ({ roll, ...launching({ [`${field}Base64`]: value }) });

  test("reaches Spot with the bytes that were given in Base64, and goes when it is removed", async () => {
    const { stack, group } = await deployed(encoded(GZIP.replace(/.{20}/g, "$&\n")));
    expect(group.fields).toMatchObject(launched({ [field]: GZIP }));
    await stack.expectQuiet(workers(encoded(GZIP)));
    expect(sent(await stack.up(workers(asText(TEXT))))[0]).toEqual(launched({ [field]: PLAIN }));
    expect(sent(await stack.up(workers(encoded(GZIP))))[0]).toEqual(launched({ [field]: GZIP }));
    expect(sent(await stack.up(workers({ roll })))[0]).toEqual(launched({ [field]: null }));
  });

  test("moves between its two forms with no change", async () => {
    const { stack } = await deployed(asText(TEXT));
    await stack.expectQuiet(workers(encoded(PLAIN)));
    await stack.expectQuiet(workers(asText(TEXT)));
  });

  test("has drifted if one byte that is not text differs", async () => {
    const { stack, group } = await deployed(encoded("/w=="));
    group.edit(launched({ [field]: "/g==" }));
    expect(sent(await stack.up(workers(encoded("/w==")), { refresh: true }))[0]).toEqual(launched({ [field]: "/w==" }));
  });

  test("is left alone under ignoreChanges", async () => {
    const { stack, group } = await deployed(encoded(GZIP));
    const program = workers(encoded(GZIP), { ignoreChanges: [`compute.launchSpecification.${field}Base64`] });
    await stack.up(program);
    group.edit(launched({ [field]: PLAIN }));
    await stack.expectQuiet(program);
  });

  test.each([
    [asText(GZIP), { errors: [], warnings: [expect.stringContaining(`Move it to ${field}Base64`)] }],
    [asText(PLAIN), { errors: [], warnings: [expect.stringContaining("has the Base64 of a script")] }],
    [asText("ZWNobw=="), { errors: [], warnings: [] }],
    [encoded(TEXT), { errors: [expect.stringContaining("is not Base64")] }],
    [encoded(UNKNOWN), { errors: [], warnings: [] }],
    [
      launching({ [field]: TEXT, [`${field}Base64`]: PLAIN }),
      { errors: [expect.stringContaining("exclude each other")] },
    ],
  ])("is checked at preview (%#)", async (args, result) => {
    expect(await new DirectStack(service).trying.preview(workers(args))).toMatchObject(result);
  });
});

test("secret Base64 shows in no state and no error, encoded or not", async () => {
  const encoded = btoa("export KEY=hunter2hunter2");
  const { stack } = await deployed();
  service.inject({ method: "PUT", path: /sig-/, fault: { status: 400, message: `Bad userData ${encoded}` } });
  const { errors } = await stack.failing.up(workers(launching({ userDataBase64: secret(encoded) })));
  expect(errors).toEqual([expect.stringContaining("Bad userData [secret]")]);
  expect(stack.stateText()).not.toMatch(new RegExp(`hunter2|${encoded}`));
});
