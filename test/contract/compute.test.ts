import { contract } from "./contract.js";
import { subjects } from "./subjects/compute.js";

contract(subjects);
