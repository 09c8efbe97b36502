// Writes test/fixtures/families.jsonl: what PyTorch computes for the cases on random checkpoints.
//
//     PYTHON=venv/bin/python npx tsx test/reference/families.ts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CASES, writeCase } from '../checkpoints/cases';
import { fetchTokenizers } from '../checkpoints/published';

async function main(folder: string) {
  await fetchTokenizers();
  const cases = {};
  for (const name of Object.keys(CASES)) cases[name] = await writeCase(folder, name);
  const lines = execFileSync(process.env.PYTHON ?? 'python3', ['test/reference/families.py'], {
    input: JSON.stringify(cases),
    env: { ...process.env, PYTHONPATH: 'bench/pytorch' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  writeFileSync('test/fixtures/families.jsonl', lines);
}

const folder = mkdtempSync(join(tmpdir(), 'patchlight-'));
void main(folder).finally(() => rmSync(folder, { recursive: true }));
