// Usage: bun scripts/schemas.ts
// Writes the JSON Schemas in references/ from the zod schemas that the product validates with.
import { join } from 'node:path';
import { z } from 'zod';
import { metadataSchema } from '../lib/catalog/metadata.ts';
import { registrySchema } from '../lib/store/index/registry-file.ts';
import { SETTINGS_VERSION, settingsSchema } from '../lib/store/settings/settings.ts';

const render = (title: string, schema: z.ZodType, io: 'input' | 'output', more: object = {}): string =>
  `${JSON.stringify({ title, ...z.toJSONSchema(schema, { io, unrepresentable: 'any' }), ...more }, null, 2)}\n`;

export const SCHEMAS: Record<string, string> = {
  'registry.schema.json': render('registry.json', registrySchema, 'output'),
  // The canonical spellings. Front matter holds Claude Code's fields beside these.
  'metadata.schema.json': render('Agent metadata', metadataSchema, 'output', { additionalProperties: true }),
  'settings.schema.json': render(
    'settings.json',
    settingsSchema.extend({ version: z.literal(SETTINGS_VERSION).optional() }),
    'input',
  ),
};

if (import.meta.main) {
  for (const [name, text] of Object.entries(SCHEMAS))
    await Bun.write(join(import.meta.dir, '../references', name), text);
}
