export { Directory, type DirectoryArgs } from "./directory";
export { WorkspaceFolder, type WorkspaceFolderArgs } from "./folder/folder";
export { Notebook, type NotebookArgs } from "./notebook";
export { WorkspaceFile, type WorkspaceFileArgs } from "./workspace-file";
