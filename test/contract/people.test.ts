import { contract } from "./contract.js";
import { subjects } from "./subjects/people.js";

contract(subjects);
