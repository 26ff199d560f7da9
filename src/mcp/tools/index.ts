import type { Tool } from '../tool.js';
import auditAnnotations from './audit-annotations.js';
import check from './check.js';
import configure from './configure.js';
import detectIac from './detect-iac.js';
import generateManifest from './generate-manifest.js';
import generateRgd from './generate-rgd.js';
import init from './init.js';
import inventory from './inventory.js';
import mapResource from './map-resource.js';
import readOutput from './read-output.js';
import readReference from './read-reference.js';
import runAdoption from './run-adoption.js';
import showChanges from './show-changes.js';
import { forgetTool, promoteTool, releaseTool } from './stages.js';
import status from './status.js';
import verifyAdoption from './verify-adoption.js';
import writeReport from './write-report.js';

export const TOOLS: readonly Tool[] = [
  runAdoption,
  detectIac,
  init,
  configure,
  inventory,
  mapResource,
  generateManifest,
  generateRgd,
  auditAnnotations,
  writeReport,
  verifyAdoption,
  check,
  status,
  showChanges,
  promoteTool,
  releaseTool,
  forgetTool,
  readOutput,
  readReference,
];
