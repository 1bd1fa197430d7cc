import { contract } from "./contract.js";
import { subjects } from "./subjects/roles.js";

contract(subjects);
