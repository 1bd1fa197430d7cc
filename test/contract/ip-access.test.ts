import { contract } from "./contract.js";
import { subjects } from "./subjects/ip-access.js";

contract(subjects);
