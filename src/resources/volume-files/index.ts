export { VolumeFile, type VolumeFileArgs } from "./volume-file";
