import _ from "lodash";

export interface Runtime {
  key: string;
  name: string;
}

const RELEASES = [
  { version: "14.3", spark: "3.5.0", scala: "2.12", label: " LTS" },
  { version: "17.1", spark: "4.0.0", scala: "2.13", label: "" },
  { version: "9.1", spark: "3.1.2", scala: "2.12", label: " LTS" },
  { version: "16.4", spark: "3.5.2", scala: "2.12", label: " LTS" },
  { version: "18.1", spark: "4.1.0", scala: "2.13", label: " Beta" },
  { version: "12.2", spark: "3.3.2", scala: "2.12", label: " LTS" },
  { version: "17.3", spark: "4.0.0", scala: "2.13", label: " LTS" },
  { version: "16.4", spark: "3.5.2", scala: "2.13", label: " LTS" },
  { version: "15.4", spark: "3.5.0", scala: "2.12", label: " LTS" },
  { version: "18.0", spark: "4.1.0", scala: "2.13", label: "" },
  { version: "11.3", spark: "3.3.0", scala: "2.12", label: " LTS" },
  { version: "16.2", spark: "3.5.2", scala: "2.12", label: "" },
  { version: "18", spark: "4.1.0", scala: "2.13", label: " LTS" },
  { version: "19", spark: "4.2.0", scala: "2.13", label: "" },
  { version: "18.2", spark: "4.1.0", scala: "2.13", label: "" },
  { version: "13.3", spark: "3.4.1", scala: "2.12", label: " LTS" },
];

const VARIANTS = [
  { infix: "-gpu-ml", title: " ML", extra: "GPU, " },
  { infix: "", title: "", extra: "" },
  { infix: "-photon", title: " Photon", extra: "" },
  { infix: "-cpu-ml", title: " ML", extra: "" },
  { infix: "-aarch64", title: " aarch64", extra: "" },
];

/** In no useful order, and with "LTS" only in the name, as the service lists them. */
export const RUNTIMES: readonly Runtime[] = RELEASES.flatMap(({ version, spark, scala, label }) =>
  VARIANTS.map(({ infix, title, extra }) => ({
    key: `${version}.x${infix}-scala${scala}`,
    name: `${version}${label}${title} (includes Apache Spark ${spark}, ${extra}Scala ${scala})`,
  })),
);

export const majorOf = (key: string): number => Number.parseInt(key);

/** From runtime 18, a key with no minor, such as `18.x`, follows the latest release of its major. */
const minorOf = (key: string): number => Number(/^\d+\.(\d+)/.exec(key)?.[1] ?? Infinity);

export const scalaOf = (key: string): string | undefined => /scala([\d.]+)$/.exec(key)?.[1];

/** Resolves a policy's `auto:latest-lts` and similar values. Anything else comes back as it is. */
export function resolveSymbolic(runtimes: readonly Runtime[], value: string): string {
  const [, which, ml] = /^auto:(latest|latest-lts|prev-major|prev-lts)(-ml)?$/.exec(value) ?? [];
  if (which === undefined) return value;
  const candidates = runtimes.filter(
    ({ key, name }) =>
      key.includes(ml ? ".x-cpu-ml-scala" : ".x-scala") &&
      !name.includes("Beta") &&
      (!which.endsWith("lts") || name.includes("LTS")),
  );
  const keys = _.orderBy(_.map(candidates, "key"), [majorOf, minorOf], ["desc", "desc"]);
  return _.uniqBy(keys, majorOf)[which.startsWith("prev") ? 1 : 0] ?? value;
}
