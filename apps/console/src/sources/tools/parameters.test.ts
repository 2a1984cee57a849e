import { expect, test } from '@jest/globals';
import { stringifyJson } from '@sluice/contracts';
import { argumentsOf, parametersOf } from './parameters.ts';

const PARAMETERS = parametersOf({
  properties: {
    title: { type: ['string', 'null'] },
    id: { type: 'integer' },
    state: { enum: ['open', 1] },
    draft: { type: 'boolean' },
    labels: { type: 'array' },
  },
  required: ['id'],
});

test('text stays text, a number keeps every digit, and an empty field is left out', () => {
  expect(stringifyJson(argumentsOf(PARAMETERS, ['007', '9007199254740993', '"open"', 'false', '']))).toBe(
    '{"title":"007","id":9007199254740993,"state":"open","draft":false}',
  );
});

test('what is not JSON is refused with the name of its field', () => {
  expect(() => argumentsOf(PARAMETERS, ['', '1,5'])).toThrow('id: Give a number.');
  expect(() => argumentsOf(PARAMETERS, ['', '1', '', '', '[bug]'])).toThrow('labels: Give JSON');
});

test('a malformed schema still gives a form', () => {
  expect(parametersOf({ properties: [] })).toEqual([]);
  expect(
    parametersOf({ properties: { a: true, b: { description: {}, enum: 1 } }, required: 'a' }),
  ).toMatchObject([
    { name: 'a', form: 'json', isRequired: false },
    { name: 'b', form: 'json', description: undefined },
  ]);
});
