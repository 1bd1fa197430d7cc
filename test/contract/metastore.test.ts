import { contract } from "./contract.js";
import { subjects } from "./subjects/metastore.js";

contract(subjects);
