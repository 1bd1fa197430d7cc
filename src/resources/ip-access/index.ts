export { IpAccess, type IpAccessArgs } from "./ip-access";
