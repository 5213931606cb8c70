export type Connection = 'connected' | 'connecting' | 'reconnecting' | 'disconnected';

export interface SourceHealth {
  ok: boolean;
  connection: Connection;
  lastSyncedAt: string | null;
  message?: string;
}
