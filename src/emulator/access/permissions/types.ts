export interface ObjectType {
  /** Its name in answers. */
  readonly name: string;
  /** From the lowest up. */
  readonly levels: readonly string[];
}

function type(name: string, levels: string): ObjectType {
  return { name, levels: levels.split(" ").map((level) => (level === "OWNER" ? "IS_OWNER" : `CAN_${level}`)) };
}

const CONTENT = "READ RUN EDIT MANAGE";

/** By their names in paths. */
export const TYPES: ReadonlyMap<string, ObjectType> = new Map(
  Object.entries({
    alertsv2: type("alertv2", CONTENT),
    apps: type("apps", "USE MANAGE"),
    authorization: type("tokens", "USE MANAGE"),
    "cluster-policies": type("cluster-policy", "USE"),
    clusters: type("cluster", "ATTACH_TO RESTART MANAGE"),
    dashboards: type("dashboard", CONTENT),
    "database-instances": type("database-instances", "USE MANAGE"),
    "database-projects": type("database-projects", "USE MANAGE"),
    "dbsql-dashboards": type("dbsql-dashboard", CONTENT),
    directories: type("directory", CONTENT),
    experiments: type("mlflowExperiment", "READ EDIT MANAGE"),
    files: type("file", CONTENT),
    // The levels of a Genie space are not published. These are those of other content.
    genie: type("genie-space", CONTENT),
    "instance-pools": type("instance-pool", "ATTACH_TO MANAGE"),
    jobs: type("job", "VIEW MANAGE_RUN MANAGE OWNER"),
    "knowledge-assistants": type("knowledge-assistants", "QUERY MANAGE"),
    notebooks: type("notebook", CONTENT),
    pipelines: type("pipelines", "VIEW RUN EDIT MANAGE OWNER"),
    "registered-models": type(
      "registered-model",
      "READ EDIT MANAGE_STAGING_VERSIONS MANAGE_PRODUCTION_VERSIONS MANAGE",
    ),
    repos: type("repo", CONTENT),
    "serving-endpoints": type("serving-endpoint", "VIEW QUERY MANAGE"),
    "sql/alerts": type("alert", CONTENT),
    "sql/queries": type("query", CONTENT),
    "sql/warehouses": type("warehouses", "VIEW USE MONITOR MANAGE OWNER"),
    "supervisor-agents": type("supervisor-agents", "QUERY MANAGE"),
    "vector-search-endpoints": type("vector-search-endpoints", "CREATE USE MANAGE"),
    "zero-ops-agents": type("zero-ops-agents", "VIEW MANAGE_INSIGHTS MANAGE"),
  }),
);
