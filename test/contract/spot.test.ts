import { contract } from "./contract.js";
import { subjects } from "./subjects/spot.js";

contract(subjects);
