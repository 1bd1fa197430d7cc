import { contract } from "./contract.js";
import { subjects } from "./subjects/azure.js";

contract(subjects);
