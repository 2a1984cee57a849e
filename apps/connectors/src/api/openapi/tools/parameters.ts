import {
  isJsonObject,
  type JsonObject,
  type ParameterStyle,
  type RouteParameter,
  type Serialization,
} from '@sluice/contracts';
import type { References } from '../document/references.ts';
import { Flaw } from '../flaw.ts';
import { asIdentifier } from './names.ts';

type Place = RouteParameter['in'];

/** The first style of each place is its default. */
const STYLES: Record<Place, ParameterStyle[]> = {
  path: ['simple', 'label', 'matrix'],
  query: ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'],
  header: ['simple'],
  cookie: ['form'],
};
const COLLECTION_FORMATS = new Map<unknown, ParameterStyle>([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);
const MAX_ARGUMENT_LENGTH = 56;

/** A parameter as the document declares it. */
export type Declared = JsonObject & { name: string; in: string };

interface Parameter {
  route: RouteParameter;
  schema: unknown;
}

/** An operation's own parameter replaces its path's. */
export function declaredParameters(lists: unknown[], references: References): Declared[] {
  const declared = new Map<string, Declared>();
  for (const list of lists) {
    const items = references.follow(list) ?? [];
    if (!Array.isArray(items)) throw new Flaw('its parameters are not a list');
    for (const item of items) {
      const parameter = references.follow(item);
      if (
        !isJsonObject(parameter) ||
        typeof parameter.name !== 'string' ||
        typeof parameter.in !== 'string'
      ) {
        throw new Flaw('a parameter lacks "name" or "in"');
      }
      const [name, place] = [parameter.name, parameter.in.toLowerCase()];
      declared.set(`${place} ${place === 'header' ? name.toLowerCase() : name}`, {
        ...parameter,
        name,
        in: place,
      });
    }
  }
  return [...declared.values()];
}

export function parameterOf(declared: Declared): Parameter {
  const { name, content, description, deprecated } = declared;
  if (!Object.hasOwn(STYLES, declared.in)) {
    throw new Flaw(
      `the parameter ${JSON.stringify(name)} is in ${JSON.stringify(declared.in)}, which is no known place`,
    );
  }
  const place = declared.in as Place;
  const route: RouteParameter = { name, in: place, ...serializationOf(declared, place) };
  if (place === 'path' || declared.required === true) route.required = true;

  const [mediaType, media] = (isJsonObject(content) && Object.entries(content)[0]) || [];
  if (mediaType?.includes('json')) route.style = 'json';
  // In 2.0 a parameter is its own schema.
  const schema = (isJsonObject(media) ? media.schema : declared.schema) ?? declared;
  const beside = { ...(description ? { description } : {}), ...(deprecated ? { deprecated } : {}) };
  return { route, schema: isJsonObject(schema) ? { ...schema, ...beside } : beside };
}

export function serializationOf(declared: JsonObject, place: Place): Serialization {
  const styles = STYLES[place];
  const { collectionFormat, explode, type } = declared;
  if (type === 'array' && !declared.schema) {
    return {
      style: COLLECTION_FORMATS.get(collectionFormat) ?? styles[0]!,
      explode: collectionFormat === 'multi',
    };
  }
  const style = styles.find((known) => known === declared.style) ?? styles[0]!;
  return { style, explode: typeof explode === 'boolean' ? explode : style === 'form' };
}

/** Gives each parameter a name that is valid and its own. In a clash, the path's keeps it; `id` may become `query_id`. */
export function nameArguments(routes: RouteParameter[], hasBody: boolean): void {
  const taken = new Set(hasBody ? ['body'] : []);
  const rank = (route: RouteParameter): number =>
    Object.keys(STYLES).indexOf(route.in) * 2 + Number(argumentFor(route.name) !== route.name);
  for (const route of routes.toSorted((a, b) => rank(a) - rank(b))) {
    const plain = argumentFor(route.name);
    let name = plain && !taken.has(plain) ? plain : `${route.in}_${plain}`;
    for (let count = 2; taken.has(name); count++) name = `${route.in}_${plain.slice(0, 50)}_${count}`;
    taken.add(name);
    if (name !== route.name) route.argument = name;
  }
}

function argumentFor(name: string): string {
  return (/^[\w.-]+$/.test(name) ? name : asIdentifier(name)).slice(0, MAX_ARGUMENT_LENGTH);
}
