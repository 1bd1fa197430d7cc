import { startEmulator } from "pulumi-plumbline/emulator";
import { provider } from "pulumi-plumbline/providers";

export const served = provider("Cluster");
export const restarts = startEmulator({ cloud: "azure" }).then((emulator) => emulator.cluster("etl").restarts);

// @ts-expect-error There is no such cloud.
void startEmulator({ cloud: "mars" });
// @ts-expect-error A type is named by text.
provider(1);
