export const switches = {
  pathsIgnoreCase: "Workspace paths that differ only in case lead to one object.",
  pathsAnsweredWithPrefix: "Workspace paths come back with /Workspace before them.",
  notebookSourceTidied:
    "Notebook source loses its carriage returns, the spaces that end its lines, and its last line break.",
  notebooksShowNoTime: "The status of a notebook has no time of creation or of change, as only that of a file does.",
};

export const MAX_NOTEBOOK_BYTES = 10 * 1024 * 1024;
export const MAX_FILE_BYTES = 500 * 1024 * 1024;
/** For an import as JSON, and for any export. */
export const MAX_INLINE_BYTES = 10 * 1024 * 1024;
