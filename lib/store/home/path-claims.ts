/** macOS and Windows take two paths that differ only in case for one. */
const fold = (path: string): string => path.normalize('NFC').toLowerCase();

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** The paths in use below one folder. A name cannot be both a file and a folder. */
export class PathClaims {
  private readonly files = new Set<string>();
  private readonly folders = new Set<string>();

  constructor(paths: string[]) {
    for (const path of paths) this.add(path);
  }

  get size(): number {
    return this.files.size;
  }

  /** Takes the wanted path, or else the same path below `folder`, `folder-2` and so on. */
  claim(wanted: string, folder = 'source'): string {
    let path = wanted;
    for (let n = 1; !this.isFree(path); n++) path = `${folder}${n > 1 ? `-${n}` : ''}/${wanted}`;
    this.add(path);
    return path;
  }

  private isFree(wanted: string): boolean {
    const path = fold(wanted);
    return !this.folders.has(path) && ![path, ...foldersOf(path)].some((part) => this.files.has(part));
  }

  private add(path: string): void {
    this.files.add(fold(path));
    for (const folder of foldersOf(fold(path))) this.folders.add(folder);
  }
}
