import { contract } from "./contract.js";
import { subjects } from "./subjects/dashboards.js";

contract(subjects);
