import { setTimeout as sleep } from 'node:timers/promises';
import { sum } from '../../core/math';
import type { Progress } from '../../core/run/progress';
import type { ModelInfo } from '../../core/run/run';
import { openCheckpoint } from '../checkpoint/checkpoint';
import { convert } from '../checkpoint/converted';
import type { Family } from '../families/family';
import { familyOf } from '../families/index';
import { buildDecoder, cacheNames, updatedName } from '../graph/decoder';
import { buildGraph } from '../graph/graph';
import { buildHead } from '../graph/head';
import { buildSignals } from '../graph/signals';
import type { ModelSource } from '../protocol';
import { chooseProvider } from '../runtime/device';
import { Session } from '../runtime/session';
import { targetFor } from '../runtime/trials';
import { Chat } from '../text/chat';
import { Tokenizer } from '../text/tokenizer';
import { Decoder } from './decoder';
import { checkMemory } from './fit';
import { readGeneration, type Generation } from './generation';
import { Head } from './head';

/** A checkpoint, ready to run. */
export interface Model {
  info: ModelInfo;
  family: Family;
  tokenizer: Tokenizer;
  chat: Chat;
  generation: Generation;
  /** Of the converted weights. */
  weightBytes: number;
  vision: Session;
  decoder: Decoder;
  head: Head;
  signals: { mean: Session; byHead: Session };
  release(): Promise<void>;
}

export async function loadModel(
  source: ModelSource,
  signal: AbortSignal,
  report: (progress: Progress) => void,
): Promise<Model> {
  const { id, revision, folder } = source.checkpoint;
  const { adapter, precision } = source;
  const checkpoint = openCheckpoint(folder, adapter?.folder);
  const { name, read } = familyOf(checkpoint.files);
  const family = read(checkpoint);
  const spec = family.decoder;

  const provider = await chooseProvider(source.device);
  const { float16, ...target } = await targetFor(provider, precision);
  // The binding has device tensors only for WebGPU.
  const resident = provider === 'webgpu';
  const graphs = [
    buildGraph({ ...target, float16: float16 && family.towerFitsFloat16 }, (graph) => family.buildVision(graph)),
    buildGraph(target, (graph) => buildDecoder(graph, spec, resident)),
    buildGraph(target, (graph) => buildHead(graph, spec)),
  ];
  checkpoint.weights.checkAllTaken();
  const chat = new Chat(checkpoint.files, family.chat);

  const weightBytes = sum(graphs.map(({ storedBytes }) => storedBytes));
  checkMemory({ id, precision, bytes: weightBytes });
  const origin = {
    id: adapter?.id ?? id,
    precision,
    folders: [folder, ...(adapter ? [adapter.folder] : [])],
    stamp: checkpoint.stamp,
  };
  const folders = await convert(origin, graphs, signal, (done, total) =>
    report({ stage: 'convert', model: id, done, total }),
  );
  report({ stage: 'load', model: id });
  const openSignals = (byHead: boolean) =>
    // Their inputs and outputs are all on the host.
    Session.open(buildGraph({ precision, gpu: false }, (graph) => buildSignals(graph, spec, byHead)).model, {
      provider: 'cpu',
    });
  const kept = resident ? cacheNames(spec).map(updatedName) : [];
  const [tokenizer, ...sessions] = await Promise.all([
    // Sessions load on other threads, and this gives them time to start.
    sleep(5).then(() => new Tokenizer(checkpoint.files)),
    // Threads that shared a head would split its sums, and the answer would depend on their number.
    Session.open(graphs[1].model, { provider, weights: folders[1], resident: kept, maxThreads: spec.heads }),
    Session.open(graphs[0].model, { provider, weights: folders[0] }),
    Session.open(graphs[2].model, { provider, weights: folders[2] }),
    openSignals(false),
    openSignals(true),
  ]);
  const generation = readGeneration(checkpoint.files, tokenizer.idOf(chat.endToken), !!family.chat);
  const [decoder, vision, head, mean, byHead] = sessions;

  const { layers, heads, hiddenSize } = spec;
  const fingerprint = checkpoint.weights.fingerprint();
  return {
    info: {
      id,
      revision,
      fingerprint,
      ...(adapter && { adapter: { id: adapter.id, revision: adapter.revision } }),
      family: name,
      precision,
      device: provider,
      layers: layers.length,
      heads,
      hiddenSize,
    },
    family,
    tokenizer,
    chat,
    generation,
    weightBytes,
    vision,
    decoder: new Decoder(decoder, spec, resident),
    head: new Head(head),
    signals: { mean, byHead },
    async release() {
      for (const session of sessions) await session.release();
    },
  };
}
