import { randomBytes } from "node:crypto";
import type { Wire } from "../kernel/wire";

const part = (value: object): string => Buffer.from(JSON.stringify(value)).toString("base64url");

/** A token in the form of a JWT. Its signature is random, as the emulator knows each token that it has issued. */
export function jwtOf(claims: object): string {
  return [part({ alg: "RS256", typ: "JWT" }), part(claims), randomBytes(24).toString("base64url")].join(".");
}

/** The claims of a token that {@link jwtOf} made. */
export function claimsOf(jwt: string): Wire {
  return JSON.parse(Buffer.from(jwt.split(".")[1] ?? "", "base64url").toString()) as Wire;
}
