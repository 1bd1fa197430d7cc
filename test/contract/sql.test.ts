import { contract } from "./contract.js";
import { subjects } from "./subjects/sql.js";

contract(subjects);
