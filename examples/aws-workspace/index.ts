import "./compute";
import "./hardening";

export { ciClientId } from "./ci";
export { url } from "./workspace";
