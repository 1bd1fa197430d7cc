import type { Report } from "./report";

/** The report for a program. It may still end up on a terminal, so the controls that JSON allows in a text are escaped too. */
export function asJson(report: Report): string {
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(report, undefined, 2).replace(/(?!\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character.split("").map(escaped).join(""),
  );
}
