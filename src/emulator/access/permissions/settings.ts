export const switches = {
  grantReadsLag: "Reads of an object's grants show a write only after grantReadLag.",
  patchCannotLowerGrant: "A PATCH of grants keeps a higher level that the principal already has.",
  unknownPrincipalIs404: "A grant to an unknown principal gives 404, as a missing object does, and not 400.",
  deletedObjectIs403: "The grants of a deleted object give 403, and not 400 or 404.",
  deletedObjectKeepsGrants: "The grants of a deleted job or instance pool can still be read.",
};

export const durations = { grantReadLag: 3000 };
