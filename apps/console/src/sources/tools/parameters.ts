import { isJsonObject, type JsonObject, parseJson, stringifyJson } from '@sluice/contracts';

/** One top-level argument of a tool, as a form asks for it. */
export interface Parameter {
  name: string;
  description: string | undefined;
  isRequired: boolean;
  /** `text` is sent as it is typed. The others are read as JSON, so that a number keeps every digit. */
  form: 'text' | 'number' | 'choice' | 'json';
  choices: { value: string; label: string }[];
}

/** A schema comes from the source, so any part of it may be missing or of another type. */
export function parametersOf(schema: unknown): Parameter[] {
  const { properties, required } = isJsonObject(schema) ? schema : {};
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, property]) => {
    const { type, description, enum: listed } = isJsonObject(property) ? property : {};
    const values: unknown[] = Array.isArray(listed) ? listed : type === 'boolean' ? [true, false] : [];
    return {
      name,
      description: typeof description === 'string' ? description : undefined,
      isRequired: Array.isArray(required) && required.includes(name),
      form: values.length > 0 ? 'choice' : formOf(type),
      choices: [...new Map(values.map((value) => [stringifyJson(value), value]))].map(([json, value]) => ({
        value: json,
        label: typeof value === 'string' ? value : json,
      })),
    };
  });
}

/** `typed` has a text for each parameter. An empty one is left out. */
export function argumentsOf(parameters: Parameter[], typed: string[]): JsonObject {
  return Object.fromEntries(
    parameters.flatMap(({ name, form }, at) => {
      const text = typed[at] ?? '';
      if (text === '') return [];
      try {
        return [[name, form === 'text' ? text : parseJson(text)]];
      } catch {
        throw new Error(
          `${name}: Give ${form === 'number' ? 'a number' : 'JSON, with any text in double quotes'}.`,
        );
      }
    }),
  );
}

function formOf(type: unknown): Parameter['form'] {
  const types = [type].flat().filter((each) => each !== 'null');
  if (types.length !== 1) return 'json';
  if (types[0] === 'string') return 'text';
  return types[0] === 'number' || types[0] === 'integer' ? 'number' : 'json';
}
