import { contract } from "./contract.js";
import { subjects } from "./subjects/secrets.js";

contract(subjects);
