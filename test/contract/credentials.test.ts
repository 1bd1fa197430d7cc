import { contract } from "./contract.js";
import { subjects } from "./subjects/credentials.js";

contract(subjects);
