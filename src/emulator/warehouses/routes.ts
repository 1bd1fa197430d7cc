import { z } from "zod";
import { integer, readFields } from "../kernel/fields";
import type { Kernel, WorkspaceCall } from "../kernel/kernel";
import { pageOf } from "../kernel/paging";
import { isWire, unlessEmpty, type Wire } from "../kernel/wire";
import { viewOf } from "./view";
import type { Warehouse } from "./warehouse";
import { type Warehouses, warehousesOf } from "./warehouses";

const PATH = "/api/2.0/sql/warehouses";
const PAGE_SIZE = 100;

const PageQuery = z.object({ page_token: z.string().optional(), page_size: integer(0).optional() });

const bodyOf = ({ body }: WorkspaceCall): Wire => (isWire(body) ? body : {});

export function addWarehouseRoutes(kernel: Kernel): void {
  const routeOfOne = (pattern: string, handle: (all: Warehouses, one: Warehouse, sent: Wire) => unknown): void =>
    kernel.workspaceRoute(pattern, (call) => {
      const all = warehousesOf(call.workspace);
      return handle(all, all.get(call.params.id ?? ""), bodyOf(call));
    });

  kernel.workspaceRoute(`POST ${PATH}`, (call) => ({
    id: warehousesOf(call.workspace).create(bodyOf(call), call.principal.name).id,
  }));
  kernel.workspaceRoute(`GET ${PATH}`, ({ workspace, query }) => {
    const all = warehousesOf(workspace);
    const { page_token, page_size } = readFields(PageQuery, query);
    const { items, next } = pageOf(all.shown(), Math.min(page_size || PAGE_SIZE, PAGE_SIZE), page_token);
    return { warehouses: unlessEmpty(items.map((one) => viewOf(all, one))), next_page_token: next };
  });
  routeOfOne(`GET ${PATH}/:id`, viewOf);
  routeOfOne(`POST ${PATH}/:id/edit`, (all, one, sent) => all.edit(one, sent));
  routeOfOne(`POST ${PATH}/:id/start`, (all, one) => all.start(one));
  routeOfOne(`POST ${PATH}/:id/stop`, (all, one) => all.stop(one));
  routeOfOne(`DELETE ${PATH}/:id`, (all, one) => all.delete(one));
}
