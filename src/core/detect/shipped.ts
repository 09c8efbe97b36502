import type { DetectorFile } from './detector-file';

/** The files of detectors/, which a test validates. */
export const SHIPPED: DetectorFile[] = [];
