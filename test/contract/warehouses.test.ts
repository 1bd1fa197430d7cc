import { contract } from "./contract.js";
import { subjects } from "./subjects/warehouses.js";

// Playing every field takes long. `warehouses.slow.ts` does that, and so does a deeper run.
contract(process.env.PLUMBLINE_SWITCHES ? subjects : subjects.map((subject) => ({ ...subject, fields: {} })));
