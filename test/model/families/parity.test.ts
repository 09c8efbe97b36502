import { CASES } from '../../checkpoints/cases';
import { describeWithMetadata } from '../../checkpoints/published';
import { assertParity } from '../engine';
import { expectedFor, useScratch } from './scratch';

describeWithMetadata('Every family in float32, on random weights, against PyTorch', () => {
  const { run, settingsOf } = useScratch();

  for (const name of Object.keys(CASES)) {
    it(name, async () => assertParity(await run(await settingsOf(name)), expectedFor(name)));
  }
});
