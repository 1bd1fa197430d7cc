import { contract } from "./contract.js";
import { subjects } from "./subjects/account.js";

contract(subjects);
