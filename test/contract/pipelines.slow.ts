import { contract } from "./contract.js";
import { subjects } from "./subjects/pipelines.js";

contract(subjects.filter(({ isRepetition }) => isRepetition));
