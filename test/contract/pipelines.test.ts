import { contract } from "./contract.js";
import { subjects } from "./subjects/pipelines.js";

// The triggered variant plays every field, which takes long. `pipelines.slow.ts` runs it, and so does a deeper run.
contract(subjects.filter(({ isRepetition }) => !isRepetition || process.env.PLUMBLINE_SWITCHES));
