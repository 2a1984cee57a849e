export { safeJson, safeLine, safeText } from '@sluice/contracts';
