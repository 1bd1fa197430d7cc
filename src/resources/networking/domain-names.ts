import { z } from "zod";
import { keyedBy, member, type Sameness, stableText, type Value } from "../../diff";

/** Only a URL is refused, as the service decides on wildcards and the like. */
export const domainName = z
  .string()
  .regex(/^[^\s/]+$/, 'must be a domain name alone, such as "db.example.com", with no scheme or path');

const inLowerCase = (name: Value): string => (typeof name === "string" ? name : stableText(name)).toLowerCase();

/** A list of which only the declared domain names are owned. They are its entries, or else this field of each. */
export function ownedByDomain(field?: string): Sameness {
  return keyedBy((entry) => inLowerCase(field === undefined ? entry : member(entry, field)));
}
