/** Why a level is not taken away for a service principal that may not ask who it is. It reads on from the resource's name. */
export function unknownCaller(level: string): string {
  return (
    `cannot take ${level} away: the workspace does not say who deploys (/Me answers 403), so that could lock the deploy ` +
    `out. Deploy this change as another identity.`
  );
}
