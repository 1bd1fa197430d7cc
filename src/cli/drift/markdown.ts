import { partition } from "lodash";
import type { Report, ResourceReport } from "./report";
import { cellsOf, HEADINGS, sentenceOf, summaryOf, titleOf } from "./wording";

/** The report for a pull request or a job's summary. */
export function asMarkdown(report: Report): string {
  return ["## Drift", summaryOf(report), ...report.resources.map(sectionOf)].join("\n\n");
}

function sectionOf(resource: ResourceReport): string {
  const [ofFields, others] = partition(resource.findings, ({ path }) => path !== undefined);
  const isOwnWords = (column: number): boolean => column === 0 || column === HEADINGS.length - 1;
  const rows = ofFields.map((finding) =>
    // A bar ends a cell even inside code.
    cellsOf(finding).map((cell, column) => (isOwnWords(column) ? cell : code(cell).replaceAll("|", "\\|"))),
  );
  const table = [HEADINGS, HEADINGS.map(() => "-"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const sentences = others.map((finding) => `- ${code(sentenceOf(finding))}`);
  return [
    `### ${code(titleOf(resource))}`,
    ...[rows.length > 0 ? table : [], sentences].map((lines) => lines.join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Inside code nothing is markup, a link or a mention. Its fence must be longer than any run of backticks in the text. */
function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, space] = ["`".repeat(longest + 1), longest > 0 ? " " : ""];
  return fence + space + text + space + fence;
}
