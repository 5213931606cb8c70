import manifest from '../../package.json';
import { shellQuote } from './shell.ts';

export const VERSION: string = manifest.version;
export const DEPENDENCIES: string[] = Object.keys(manifest.dependencies);

export function hasDependencies(root: string): boolean {
  try {
    return DEPENDENCIES.every((name) => Bun.resolveSync(name, root));
  } catch {
    return false;
  }
}

export function completeSetup(root: string): string {
  return `bash ${shellQuote(`${root}/install.sh`)} --here`;
}

export function missingDependencies(root: string): string {
  return `Agent Registry's dependencies are not installed, so it suggests and hides nothing. To complete the set-up, run: ${completeSetup(root)}`;
}
