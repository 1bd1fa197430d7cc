import { z } from "zod";

export const deallocationSchema = z.strictObject({
  /** Deletes the volumes. Default: `false`. */
  shouldDeleteVolumes: z.boolean().optional(),
  /** Deletes the snapshots. Default: `false`. */
  shouldDeleteSnapshots: z.boolean().optional(),
  /** Deletes the images. Default: `false`. */
  shouldDeleteImages: z.boolean().optional(),
  /** Deletes the network interfaces, which frees their private addresses. Default: `false`. */
  shouldDeleteNetworkInterfaces: z.boolean().optional(),
});
