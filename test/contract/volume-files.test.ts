import { contract } from "./contract.js";
import { subjects } from "./subjects/volume-files.js";

contract(subjects);
