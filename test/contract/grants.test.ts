import { contract } from "./contract.js";
import { subjects } from "./subjects/grants.js";

contract(subjects);
