import _ from "lodash";
import { type FieldChange, SUBJECT, type Subject } from "../subject.js";

const writes = [/^POST \/api\/2\.0\/sql\/warehouses\/\w+\/edit$/];
const restarting = (to: unknown, more?: Partial<FieldChange>): FieldChange => ({ to, effect: "restart", ...more });

const warehouse: Subject = {
  type: "SqlWarehouse",
  args: { clusterSize: "2x-small", tags: { team: "data" } },
  objects: (service) => service.warehouses.list().map(({ fields, tags }) => ({ ...fields, tags })),
  disruptions: (service) => _.sumBy(service.warehouses.list(), "restarts"),
  changes: [
    { args: { clusterSize: "Medium" }, effect: "restart", writes, live: { cluster_size: "Medium" } },
    {
      args: { tags: { team: "web" } },
      effect: "restart",
      writes,
      live: { tags: { team: "web" } },
      isRepetition: true,
    },
    { args: { restartPolicy: "defer" }, effect: "none" },
  ],
  fields: {
    name: restarting("renamed"),
    minNumClusters: restarting(2),
    maxNumClusters: restarting(3),
    autoStopMins: restarting(30),
    enableServerlessCompute: restarting(true),
    warehouseType: restarting("PRO"),
    enablePhoton: restarting(false),
    spotInstancePolicy: restarting("RELIABILITY_OPTIMIZED"),
    statementTimeout: restarting(600),
    maxDbu: restarting(40, { from: { warehouseType: "REALTIME", enableServerlessCompute: true } }),
    instanceProfileArn: restarting("arn:aws:iam::123456789012:instance-profile/sql"),
    extra: restarting({ reyden_cluster_size_multiplier: 2 }),
    noWait: { to: true, effect: "none" },
    stopAfterCreate: { to: true, effect: "none" },
  },
  foreign: {
    add(service) {
      const it = service.warehouses.get(SUBJECT);
      const custom_tags = _.map({ ...it.tags, owner: "finance" }, (value, key) => ({ key, value }));
      it.edit({ tags: { custom_tags }, reyden_cluster_size_multiplier: 1.5 });
    },
    live: { tags: { owner: "finance" }, reyden_cluster_size_multiplier: 1.5 },
  },
  removable: {
    args: { channel: { name: "CHANNEL_NAME_PREVIEW" } },
    live: { channel: { name: "CHANNEL_NAME_PREVIEW" } },
  },
  zeros: {
    args: { autoStopMins: 0, enableServerlessCompute: false, enablePhoton: false, statementTimeout: 0 },
    sent: { auto_stop_mins: 0, enable_serverless_compute: false, enable_photon: false, statement_timeout: 0 },
    from: {},
  },
};

export const subjects = [warehouse];
