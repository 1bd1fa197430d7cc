import { contract } from "./contract.js";
import { subjects } from "./subjects/warehouses.js";

contract(subjects);
