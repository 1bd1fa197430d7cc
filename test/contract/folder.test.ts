import { contract } from "./contract.js";
import { subjects } from "./subjects/folder.js";

contract(subjects);
