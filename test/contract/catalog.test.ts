import { contract } from "./contract.js";
import { subjects } from "./subjects/catalog.js";

contract(subjects);
