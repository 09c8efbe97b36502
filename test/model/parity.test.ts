import { readdirSync, readFileSync } from 'node:fs';
import { assertParity, newEngine, sampleRequest } from './engine';

const FOLDER = 'test/fixtures/parity';

describe('SmolVLM-256M in float32, against PyTorch', () => {
  const engine = newEngine();
  after(() => engine.stop());

  for (const file of readdirSync(FOLDER)) {
    it(file.replace('.json', ''), async () => {
      const { case: given, expected } = JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8'));
      assertParity(await engine.run(sampleRequest({ ...given, precision: 'float32' })), expected);
    });
  }
});
