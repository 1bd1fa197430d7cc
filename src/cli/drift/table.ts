import { partition } from "lodash";
import type { Report, ResourceReport } from "./report";
import { cellsOf, HEADINGS, sentenceOf, summaryOf, titleOf } from "./wording";

/** The report for a terminal: a small table for each resource, and a line that sums up. */
export function asTable(report: Report): string {
  return [...report.resources.map(sectionOf), summaryOf(report)].join("\n\n");
}

function sectionOf(resource: ResourceReport): string {
  const [ofFields, others] = partition(resource.findings, ({ path }) => path !== undefined);
  const rows = ofFields.length > 0 ? [[...HEADINGS], ...ofFields.map(cellsOf)] : [];
  const widths = HEADINGS.map((_heading, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  return [titleOf(resource), ...[...lines, ...others.map(sentenceOf)].map((line) => `  ${line}`)].join("\n");
}
