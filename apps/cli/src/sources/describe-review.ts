import {
  type Change,
  type ChangesReview,
  type FieldChange,
  safeLine,
  safeText,
  type TrustReview,
} from '@sluice/contracts';
import { type Field, fields } from '../output/layout.ts';
import { count, localTime, paint, type Tone } from '../output/style.ts';

export function describeTrust(slug: string, review: TrustReview): string[] {
  const { proposedBy: by, proposedAt, effect, facts, secrets, grants, digest } = review;
  const proposer = by && (by.agent === null ? by.person : `the agent ${by.agent}, owned by ${by.person}`);
  return [
    `${paint('bold', slug)} waits for your trust.`,
    paint('yellow', safeLine(effect)),
    '',
    ...fields([
      ['Proposed by', proposer && `${proposer}, ${localTime(proposedAt)}`],
      ...facts.map(({ label, value }): Field => [safeLine(label), value]),
      ...secrets.map(({ name, usedIn, isSet, isBlank }): Field => [
        `${isBlank ? 'Blank' : 'Secret'} ${name}`,
        `${isSet ? 'set' : 'to enter'}; goes into ${usedIn.join(', ')}${isBlank ? ', where it is not kept secret' : ''}`,
      ]),
      ...grants.map(({ kind, name, role }): Field => ['Also grants', `${role} on it to the ${kind} ${name}`]),
      ['Digest', digest],
    ]),
  ];
}

export function describeChanges(slug: string, { changes, since, digest }: ChangesReview): string[] {
  return [
    `${paint('bold', slug)} has ${count(changes.length, 'change')} that agents do not see, since ${localTime(since)}.`,
    ...changes.flatMap((change) => ['', heading(change), ...change.fields.flatMap(describeField)]),
    '',
    `Digest ${safeLine(digest)}`,
  ];
}

function heading({ kind, name, change }: Change): string {
  const subject = kind === 'instructions' ? kind : `${kind} ${safeLine(name)}`;
  return paint('bold', `${change === 'added' ? 'New' : 'Changed'} ${subject}`);
}

function describeField({ path, before, after }: FieldChange): string[] {
  return [`  ${safeLine(path)}`, ...marked('-', 'red', before), ...marked('+', 'green', after)];
}

/** Every line has the mark, so that a source's text cannot pose as another part of the diff. */
function marked(mark: string, tone: Tone, text: string | null): string[] {
  if (text === null) return [];
  return safeText(text)
    .split('\n')
    .map((line) => `    ${paint(tone, `${mark} ${line}`)}`);
}
