/** A notebook as Jupyter saves it. A cell that starts with `# ` is Markdown. */
export function notebookOf(cells: string[], language = "python"): string {
  const cellOf = (text: string) => {
    const source = text.split(/(?<=\n)/);
    return text.startsWith("# ")
      ? { cell_type: "markdown", metadata: {}, source }
      : { cell_type: "code", execution_count: null, metadata: {}, outputs: [], source };
  };
  const metadata = { language_info: { name: language } };
  return `${JSON.stringify({ cells: cells.map(cellOf), metadata, nbformat: 4, nbformat_minor: 2 }, undefined, 1)}\n`;
}
