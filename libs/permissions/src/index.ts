export { checkRules } from './check-rules.ts';
export { EndpointRules } from './endpoint-rules.ts';
export { exposedNames } from './exposed-names.ts';
export { reportOn } from './report.ts';
export { type Ruling, ruleTools } from './tool-rules.ts';
