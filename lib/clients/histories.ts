// Apart from clients.ts, which loads every parser: each conversation's start reads the histories.
import { claudeHistory } from './claude/history.ts';
import { codexHistory } from './codex/history.ts';
import type { History } from './history.ts';

export const HISTORIES: History[] = [claudeHistory, codexHistory];
