import { execFileSync } from "node:child_process";
import _ from "lodash";

const LOADERS = {
  CommonJS: { type: "commonjs", load: "require" },
  "ES module": { type: "module", load: "await import" },
};

export const MODULE_SYSTEMS = Object.keys(LOADERS) as (keyof typeof LOADERS)[];

const STEPS = ["sdk", "ours", "first", "second"] as const;

/** The milliseconds to import Pulumi's SDK, then this package, and then to construct two clusters, one after the other. */
export type ImportTimes = Record<(typeof STEPS)[number], number>;

/** The median of each time over fresh processes. */
export function measureImport(system: keyof typeof LOADERS): ImportTimes {
  const { type, load } = LOADERS[system];
  const script = `
    const times = {};
    let start = performance.now();
    const lap = (step) => { times[step] = performance.now() - start; start = performance.now(); };
    const pulumi = ${load}("@pulumi/pulumi");
    lap("sdk");
    const { Cluster } = ${load}("pulumi-plumbline");
    lap("ours");
    pulumi.runtime.setMocks({ newResource: ({ name }) => ({ id: name, state: {} }), call: () => ({}) }).then(() => {
      lap("mocks");
      for (const step of ["first", "second"]) {
        new Cluster(step, { sparkVersion: "15.4.x-scala2.12", nodeTypeId: "i3.xlarge", numWorkers: 1 });
        lap(step);
      }
      console.log(JSON.stringify(times));
    });`;
  const run = (): string =>
    execFileSync(process.execPath, [`--input-type=${type}`, "-e", script], { encoding: "utf8" });
  const runs = _.times(9, () => JSON.parse(run()) as ImportTimes);
  return Object.fromEntries(STEPS.map((step) => [step, _.sortBy(_.map(runs, step))[4]])) as ImportTimes;
}
