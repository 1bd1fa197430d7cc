export const switches = {
  principalSecretsLimited: "A service principal can have at most five secrets.",
  federationDefaultsShown: "A federation policy that has no audiences or subject claim shows their defaults.",
};
