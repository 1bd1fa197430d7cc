import { isIPv6 } from "node:net";
import { z } from "zod";
import { eachKnown, type Report, strictlyOneOf, text, whenKnown } from "../core";

/** How many addresses and blocks the service takes, over all the lists of a workspace or an account. */
export const MAX_VALUES = 1000;

/** The label of the lists that a deploy makes, and removes again, while it switches IP lists on. */
export const TEMPORARY_LABEL = "pulumi-plumbline-temporary";

/** Every IPv4 address. It is in two halves, because the service may not take the block `/0`. */
export const EVERY_ADDRESS: readonly string[] = ["0.0.0.0/1", "128.0.0.0/1"];

const ipv4 = z.union([z.ipv4(), z.cidrv4()]);

const address = z.string().refine((value) => ipv4.safeParse(value).success, {
  error: ({ input }) =>
    isIPv6(String(input).split("/")[0] ?? "")
      ? "is IPv6, which IP access lists do not take. Give an IPv4 address or block"
      : 'is not an IPv4 address or CIDR block. Write it as "203.0.113.7" or "203.0.113.0/24", one to an entry',
});

export const ipList = z.strictObject({
  /** The list's name, by which it is owned. A list that already has this label is taken over. */
  label: text,
  /** `"ALLOW"` or `"BLOCK"`. Block lists are checked first. Once there is an allow list, every other address is refused. */
  listType: strictlyOneOf("ALLOW", "BLOCK"),
  /** IPv4 addresses and CIDR blocks, in any order. They are owned whole. */
  ipAddresses: z.array(address).min(1, "cannot be empty. Add an address, or remove the list"),
});

type Lists = readonly z.infer<typeof ipList>[];

/** Counts as far as the lists are known. A value that a list repeats is sent once. */
export function valuesIn(lists: Lists | undefined): number {
  let total = 0;
  eachKnown(
    lists,
    ({ ipAddresses }) => void (total += whenKnown(() => new Set(ipAddresses).size) ?? ipAddresses.length),
  );
  return total;
}

/** Whether a value is a block that is not written with its first address, as `203.0.113.7/24` is. */
export function hasHostBits(value: string): boolean {
  const [first = "", prefix = "32"] = value.split("/");
  const number = first.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0);
  return number % 2 ** (32 - Number(prefix)) !== 0;
}

export function checkSize(lists: Lists | undefined, report: Report): void {
  const total = valuesIn(lists);
  if (total <= MAX_VALUES) return;
  report(
    "lists",
    `has ${total} values in ipAddresses, and the service takes 1,000 over all lists. Merge neighbouring addresses ` +
      `into CIDR blocks, each of which counts as one.`,
  );
}

export function checkLabels(lists: Lists | undefined, report: Report): void {
  const seen = new Set<string>();
  eachKnown(lists, ({ label }, index) => {
    const field = ["lists", index, "label"];
    if (label === TEMPORARY_LABEL) report(field, "is kept for the library's temporary lists. Pick another.");
    else if (seen.has(label)) report(field, "is that of an earlier list. Merge the two, or pick another label.");
    seen.add(label);
  });
}
