import { contract } from "./contract.js";
import { subjects } from "./subjects/jobs.js";

contract(subjects);
