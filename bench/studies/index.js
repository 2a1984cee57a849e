import { measureFeatures } from '../features/study.js';
import { measureLimits } from '../limits/study.js';
import { measureAged } from './aged.js';
import { measureAudit } from './audit.js';
import { measureBridge } from './bridge.js';
import { measureConsole } from './console.js';
import { measureFolder } from './folder.js';
import { measureHuge } from './huge.js';
import { measureIdle } from './idle.js';
import { measureLargeFiles } from './large-files.js';
import { measureLibrary } from './library.js';
import { measureNeighbours } from './neighbours.js';
import { measureOpenApi } from './openapi.js';
import { measureSearch } from './search.js';
import { measureSoak } from './soak.js';
import { measureSources } from './sources.js';
import { measureStart } from './start.js';

/** The scenarios that set up installs of their own. Each is a title, a function and what else that takes. */
export const STUDIES = {
  start: ['Start', measureStart],
  features: ['Every feature through each interface', measureFeatures],
  openapi: ["GitHub's OpenAPI description", measureOpenApi],
  folder: ['A folder of 50,000 files', measureFolder],
  huge: ['A 50 MB result', measureHuge],
  'huge-id': ['The same with a 19-digit number', measureHuge, '9223372036854775807'],
  idle: ['1,000 idle sessions with their streams', measureIdle],
  search: ['search_tools over 10,000 tools', measureSearch],
  'library-2k': ['A library of 2,000 files', measureLibrary, 2000],
  library: ['A library of 100,000 files', measureLibrary, 100_000],
  'library-large': ['Library files of 8 MiB', measureLargeFiles],
  audit: ['An audit log of a million records', measureAudit],
  aged: ['Calls beside a million audit records', measureAged],
  bridge: ['Calls through sluice mcp serve', measureBridge],
  'sources-20': ['20 sources of 50 tools', measureSources, 20],
  sources: ['200 sources of 50 tools', measureSources, 200],
  'console-usual': ['Console, 20 sources and 100,000 records', measureConsole, 0.1],
  console: ['Console, 200 sources and a full log', measureConsole, 1],
  neighbours: ['Calls beside a troubled source', measureNeighbours],
  limits: ['Each limit, just below and just past', measureLimits],
  soak: ['Mixed load', measureSoak],
};
