import { learntModel } from './learnt.ts';

/** Runs while bundling, which puts its result in the place of the call. */
export function tablesInBase64(): string {
  return Buffer.from(learntModel()).toString('base64');
}
