import { subjects as catalog } from "./subjects/catalog.js";
import { subjects as compute } from "./subjects/compute.js";
import { subjects as dashboards } from "./subjects/dashboards.js";
import { subjects as external } from "./subjects/external.js";
import { subjects as files } from "./subjects/files.js";
import { subjects as folder } from "./subjects/folder.js";
import { subjects as grants } from "./subjects/grants.js";
import { subjects as jobs } from "./subjects/jobs.js";
import { subjects as people } from "./subjects/people.js";
import { subjects as permissions } from "./subjects/permissions.js";
import { subjects as pipelines } from "./subjects/pipelines.js";
import { subjects as roles } from "./subjects/roles.js";
import { subjects as secrets } from "./subjects/secrets.js";
import { subjects as sql } from "./subjects/sql.js";
import { subjects as warehouses } from "./subjects/warehouses.js";
import { subjects as volumeFiles } from "./subjects/volume-files.js";

/** Those that start clusters come last, so that a run that cannot work fails before it costs anything. */
export const LIVE_SUBJECTS = [
  ...files,
  ...folder,
  ...secrets,
  ...people,
  ...permissions,
  ...roles,
  ...jobs,
  ...pipelines,
  ...sql,
  ...dashboards,
  ...catalog,
  ...grants,
  ...volumeFiles,
  ...external,
  ...warehouses,
  ...compute.toReversed(),
];
