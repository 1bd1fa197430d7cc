import { contract } from "./contract.js";
import { subjects } from "./subjects/networking.js";

contract(subjects);
