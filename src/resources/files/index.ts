export { Directory, type DirectoryArgs } from "./directory";
export { Notebook, type NotebookArgs } from "./notebook";
export { WorkspaceFile, type WorkspaceFileArgs } from "./workspace-file";
