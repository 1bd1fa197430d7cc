export { Query, type QueryArgs } from "./query";
