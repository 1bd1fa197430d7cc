import { AccessConnector } from "../../../src/index.js";
import { emulated } from "../../direct/index.js";
import { newStack } from "../../engine/index.js";
import { PLACE } from "../../providers/azure/setting.js";

const service = emulated({ clock: "real" });
const program = () => void new AccessConnector("lake", PLACE);

test("the cloud and the credentials in azure-native's config are read, and a certificate is warned of", async () => {
  const { ARM_CLIENT_ID, ARM_CLIENT_SECRET, ARM_TENANT_ID, ...env } = service.azureEnv;
  const stack = await newStack(service, { env });
  const config = {
    "azure-native:clientId": ARM_CLIENT_ID,
    "azure-native:clientSecret": { secret: ARM_CLIENT_SECRET },
    "azure-native:tenantId": ARM_TENANT_ID,
    "azure-native:useMsi": false,
    "azure:clientCertificatePath": "deployer.pfx",
  };

  const { errors } = await stack.failing.up(program, { config: { ...config, "azure-native:environment": "moon" } });
  expect(errors[0]).toContain("Cannot use azure-native:environment");

  const { changes, warnings, output } = await stack.up(program, { config });
  expect(changes).toEqual({ lake: "create" });
  expect(warnings).toEqual([expect.stringContaining("azure:clientCertificatePath is not supported")]);
  expect(output + stack.stateText()).not.toContain(ARM_CLIENT_SECRET);
});
