import { contract } from "./contract.js";
import { subjects } from "./subjects/external.js";

contract(subjects);
