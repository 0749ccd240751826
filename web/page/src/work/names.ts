export const baseName = (path: string) => path.split(/[/\\]/).at(-1) ?? path;
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);
export const stemOf = (path: string) => baseName(path).replace(/(?<=.)\.[^.]*$/, "");
export const extensionOf = (path: string) => baseName(path).slice(stemOf(path).length).toLowerCase();

export const sentence = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

/** "LeftForeArm" becomes "Left fore arm", and "walk_back" becomes "Walk back". */
export function inWords(name: string): string {
  const words = name.replace(/(?<=[a-z])(?=[A-Z0-9])/g, " ").replace(/[-_]+/g, " ");
  return sentence(words.toLowerCase());
}
