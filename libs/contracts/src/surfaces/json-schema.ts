import * as z from 'zod';
import type { JsonObject } from '../json/exact-json.ts';

interface ObjectSchema extends JsonObject {
  properties?: Record<string, JsonObject>;
  required?: string[];
}

export function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output'): ObjectSchema {
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io });
  return rest as ObjectSchema;
}
