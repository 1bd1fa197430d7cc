import { contract } from "./contract.js";
import { subjects } from "./subjects/permissions.js";

contract(subjects);
