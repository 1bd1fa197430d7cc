export { Alert, type AlertArgs } from "./alert";
export { Dashboard, type DashboardArgs } from "./dashboard";
export { Query, type QueryArgs } from "./query";
