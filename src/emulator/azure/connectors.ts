import _ from "lodash";
import { z } from "zod";
import { azureIdentity } from "../sign-in/entra";
import { type Arm, armError, canonical } from "./arm";
import { type Body, type Collection, type Entry, type ResourceType, readBody } from "./collection";

const Identified = z.object({
  identity: z
    .object({
      type: z.string().regex(/^(None|SystemAssigned|UserAssigned|SystemAssigned, ?UserAssigned)$/),
      userAssignedIdentities: z.record(z.string(), z.object({})).optional(),
    })
    .optional(),
});

export class Connectors implements ResourceType {
  readonly name = "accessConnectors";

  constructor(
    private readonly arm: Arm,
    private readonly workspaces: Collection,
  ) {}

  isImmediate(): boolean {
    return !this.arm.switches.armConnectorsAreAsync;
  }

  accept(sent: Body, current: Entry | undefined): Body {
    const { type, userAssignedIdentities } = readBody(Identified, sent).identity ?? { type: "None" };
    if (type.includes("UserAssigned") === _.isEmpty(userAssignedIdentities)) {
      throw armError(400, "InvalidIdentityValues", `The identity ids do not fit the identity type '${type}'.`);
    }
    const { kernel } = this.arm;
    const own = type.includes("SystemAssigned") && {
      principalId: current?.body.identity?.principalId ?? kernel.ids.uuid(),
      tenantId: azureIdentity(kernel).tenantId,
    };
    const properties = _.omit(sent.properties, "provisioningState", "referedBy");
    return { ...sent, identity: { type, userAssignedIdentities, ...own }, properties };
  }

  acceptPatch(sent: unknown, body: Body, current: Entry): Body {
    return this.accept({ ...body, identity: readBody(Identified, sent).identity ?? body.identity }, current);
  }

  complete(): undefined {
    return undefined;
  }

  beginDelete(): void {
    // Nothing else goes with a connector.
  }

  view({ body, group, name }: Entry): Body {
    const ending = String(canonical(`/${group}/providers/Microsoft.Databricks/accessConnectors/${name}`));
    const referedBy = this.workspaces
      .all()
      .filter((workspace) => canonical(_.get(workspace.body.properties, "accessConnector.id"))?.endsWith(ending))
      .map((workspace) => this.workspaces.idOf(workspace));
    const identity = body.identity && {
      ...body.identity,
      ...(this.arm.switches.armRespells && {
        type: body.identity.type.replace(/, ?/, ", "),
        userAssignedIdentities:
          body.identity.userAssignedIdentities &&
          _.mapKeys(body.identity.userAssignedIdentities, (_value, id) => canonical(id)),
      }),
    };
    return { ...body, identity, properties: { ...body.properties, referedBy } };
  }
}
