export { describeDifference } from '../markdown/describe-difference.ts';
export { editSection } from '../markdown/edit-section.ts';
export { readPart } from '../markdown/read-section.ts';
export { snippetOf } from '../search/query.ts';
export { indexingOf } from '../search/terms.ts';
