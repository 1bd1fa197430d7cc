export interface Finding {
  readonly subject: string;
  /** A note tells of something that only some programs need. Absent where there is nothing to judge. */
  readonly verdict?: "ok" | "note" | "fault";
  readonly text: string;
}

/** What a check finds, or else its error as a fault. */
export async function finding(subject: string, check: () => string | Promise<string>): Promise<Finding> {
  try {
    return { subject, verdict: "ok", text: await check() };
  } catch (error) {
    return { subject, verdict: "fault", text: (error as Error).message };
  }
}

export function formatFindings(findings: readonly Finding[]): string {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  const lines = findings.map(({ subject, verdict = "", text }) => {
    const head = `${verdict.padEnd(5)}  ${subject.padEnd(width)}  `;
    return head + text.replaceAll("\n", `\n${" ".repeat(head.length)}`);
  });
  return lines.join("\n");
}
