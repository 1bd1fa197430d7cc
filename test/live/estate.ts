import type { Emulator } from "../../src/emulator/index.js";

/** One object of each kind that a run makes. */
export function addObjects(service: Emulator, name: string): void {
  service.addCluster({
    cluster_name: name,
    spark_version: "16.4.x-scala2.12",
    node_type_id: "m5d.large",
    num_workers: 1,
  });
  service.cluster(name).pin();
  service.addJob({ name });
  service.addPool({ instance_pool_name: name, node_type_id: "m5d.large" });
  service.addPolicy({ name, definition: {} });
  service.addPersonalToken(name, "deployer@example.com");
  service.addSecretScope(name).setAcl("deployer@example.com", "MANAGE");
  service.addFile(`/Users/deployer@example.com/${name}/file`);
  service.addGroup(name);
  service.addServicePrincipal(name);
  service.addUser(`${name}@example.com`);
}

export function inventory(service: Emulator): unknown {
  const kinds = ["clusters", "jobs", "pools", "policies", "personalTokens", "secretScopes"] as const;
  const people = ["groups", "servicePrincipals", "users"] as const;
  return [service.paths(), ...[...kinds, ...people].map((kind) => service[kind]().map(({ name }) => name))];
}
