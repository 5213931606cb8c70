export interface Diagnosis {
  check: 'bun' | 'install' | 'hook' | 'client' | 'mod' | 'skills' | 'unregistered' | 'index' | 'files';
  status: 'ok' | 'warning' | 'error' | 'fixed';
  message: string;
  remedy?: string;
  /** Carries out the remedy, where that is safe. */
  fix?: () => void;
}
