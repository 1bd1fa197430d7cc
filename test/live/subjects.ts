import { subjects as compute } from "./subjects/compute.js";
import { subjects as files } from "./subjects/files.js";
import { subjects as jobs } from "./subjects/jobs.js";
import { subjects as people } from "./subjects/people.js";
import { subjects as permissions } from "./subjects/permissions.js";
import { subjects as secrets } from "./subjects/secrets.js";

/** Those that start clusters come last, so that a run that cannot work fails before it costs anything. */
export const LIVE_SUBJECTS = [...files, ...secrets, ...people, ...permissions, ...jobs, ...compute.toReversed()];
