import { contract } from "./contract.js";
import { subjects } from "./subjects/files.js";

contract(subjects);
