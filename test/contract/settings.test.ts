import { contract } from "./contract.js";
import { subjects } from "./subjects/settings.js";

contract(subjects);
