import small from '../../../detectors/smolvlm-256m.json';
import medium from '../../../detectors/smolvlm-500m.json';
import type { DetectorFile } from './detector-file';

/** They are validated by a test, not at every start. */
export const SHIPPED = [small, medium] as unknown as DetectorFile[];
