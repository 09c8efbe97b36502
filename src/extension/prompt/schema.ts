import * as z from 'zod';
import { patchlightSchema } from '../../core/prompt/settings';
import type { Key } from '../edits/front-matter';

export interface Schema {
  type?: string;
  description?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  items?: Schema;
}

const patchlight: Schema = {
  ...(z.toJSONSchema(patchlightSchema) as Schema),
  description: 'How Patchlight runs and tests this prompt. Other tools ignore it.',
};
const FRONT_MATTER: Schema = { properties: { metadata: { properties: { patchlight } }, patchlight } };

/** What our settings allow at a path of the front matter. The rest of it belongs to other extensions. */
export function schemaAt(path: Key[]): Schema | undefined {
  const step = (schema: Schema | undefined, key: Key) =>
    typeof key === 'number' ? schema?.items : schema?.properties?.[key];
  return path.length > 0 ? path.reduce(step, FRONT_MATTER) : undefined;
}
