// The background process that compiles our programs. A short conversation would end before that is done.
import { setPriority } from 'node:os';
import { locate } from '../platform/context.ts';
import { keepCompiled } from './compile.ts';

setPriority(19);
await keepCompiled(locate(process.env, process.cwd()));
