import type { DetectorFile } from '../../core/detect/detector-file';
import type { Claim } from '../../core/detect/features';
import { InputError } from '../../core/errors';
import { bandsOf } from '../bands';
import { flagsOf } from '../collection/folder';
import { readRecords } from '../collection/read';
import { groupBy } from '../group-by';
import { tunedBoosted } from '../learn/grids';
import { auroc, bestF1 } from '../metrics';
import { sampleOf, type Sample } from '../samples';
import { EvidenceFitter } from './evidence';
import { FEWEST_OF_EACH, fitBlocks, fitStack, isEnough } from './stack';

function tooFewError(folders: string[], samples: Sample[]): InputError {
  const invented = samples.filter((sample) => sample.invented).length;
  return new InputError(
    `${folders.join(', ')}: has ${samples.length - invented} real and ${invented} invented mentions, and each kind is ` +
      `needed in ${FEWEST_OF_EACH} images or more; collect more images, or use --task mixed`,
  );
}

/** Trains the stacked detector, the paper's detector and the evidence map on collections of one model. */
export function train(folders: string[], name: string): DetectorFile {
  const samples: Sample[] = [];
  const images = new Set<string>();
  const evidence = new EvidenceFitter();
  let model!: DetectorFile['model'];
  for (const record of readRecords(folders)) {
    ({ model } = record);
    images.add(record.image);
    for (const answer of record.answers) {
      for (const mention of answer.mentions) {
        samples.push(sampleOf(record, answer, mention));
        evidence.add(record, mention);
      }
    }
  }
  if (!isEnough(samples)) throw tooFewError(folders, samples);

  const fits = fitBlocks(samples);
  const stacked = { object: fitStack('object', fits, samples), answer: fitStack('answer', fits, samples) };
  const ofKind = (claim: Claim) => samples.filter((sample) => sample.claim === claim);
  const withPaper = (claim: Claim) => {
    const { stack } = stacked[claim];
    const points = ofKind(claim).map((sample) => ({ ...sample, x: sample.paper }));
    return { ...stack, paper: stack.calibrated ? tunedBoosted(points).trees : undefined };
  };
  const heldOut = samples.map((sample) => ({ ...sample, score: stacked[sample.claim].heldOutRisk(sample) }));
  const groups = [...groupBy(heldOut, ({ group }) => group)].map(([name, rows]) => ({
    name,
    mentions: rows.length,
    invented: rows.filter(({ invented }) => invented).length,
    auroc: Number.isNaN(auroc(rows)) ? null : auroc(rows),
  }));
  const collections = [...new Set(folders.map((folder) => JSON.stringify(flagsOf(folder))))];

  return {
    version: 1,
    name,
    model,
    card: {
      collections: collections.map((flags) => JSON.parse(flags) as ReturnType<typeof flagsOf>),
      groups,
      images: [...images].sort(),
    },
    // For calibrated risks the best threshold is half the best F1 (Lipton et al., 2014), and that is far less noisy.
    threshold: Math.round(50 * bestF1(heldOut)) / 100,
    stacks: { object: withPaper('object'), answer: withPaper('answer') },
    evidence: evidence.fit(),
    bands: stacked.object.stack.calibrated ? bandsOf(ofKind('object')) : undefined,
  };
}
