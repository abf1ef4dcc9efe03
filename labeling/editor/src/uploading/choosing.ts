/** What is known of a file whether or not the browser still lets it be read. */
export interface Known {
  readonly name: string;
  readonly size: number;
  readonly modified?: number;
  key?: string;
}

type Chosen = Pick<File, "name" | "size" | "lastModified" | "webkitRelativePath">;

/** Scenes in a folder often share a name, so each takes those of its subfolders, as its world file does. */
export function known(file: Chosen): Known {
  const name = file.webkitRelativePath.split("/").slice(1).join("_") || file.name;
  return { name, size: file.size, modified: file.lastModified };
}

/** Whether what has arrived of one can be continued from the other. */
export function isSame(one: Known, other: Known): boolean {
  return one.name === other.name && one.size === other.size && one.modified === other.modified;
}

/** A folder also holds what nobody chose: hidden files, notes and thumbnails. */
export function wantedIn<T extends Chosen>(folder: T[], suffixes: string[]): T[] {
  const fits = (name: string) => suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));
  return folder
    .filter((file) => file.size && !/\/(\.|__MACOSX\/)/.test(file.webkitRelativePath))
    .filter((file) => !suffixes.length || fits(file.name))
    .sort((one, other) => one.webkitRelativePath.localeCompare(other.webkitRelativePath));
}

export function sizeText(bytes: number, language: string): string {
  const units = ["kilobyte", "megabyte", "gigabyte"];
  const step = bytes < 2 ** 20 ? 0 : bytes < 2 ** 30 ? 1 : 2;
  const style = { style: "unit", unit: units[step], maximumFractionDigits: step === 2 ? 2 : 1 } as const;
  return (bytes / 1024 ** (step + 1)).toLocaleString(language, style);
}
