export function code(text: string): string {
  return `\`${text}\``;
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [head, head.map(() => "-"), ...rows].map(line).join("\n");
}

/** The anchors that GitHub gives to a page's headings. It numbers those that would be the same. */
export function anchorsOf(headings: readonly string[]): string[] {
  const anchors: string[] = [];
  for (const heading of headings) {
    const plain = heading
      .replace(/\[([^\]]*)\]\([^)]*\)/g, "$1")
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-");
    let anchor = plain;
    for (let count = 1; anchors.includes(anchor); count++) anchor = `${plain}-${count}`;
    anchors.push(anchor);
  }
  return anchors;
}
