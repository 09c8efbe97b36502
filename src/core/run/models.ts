/** Published checkpoints of the supported families. Their fine-tunes and other sizes load too. */
export const KNOWN_MODELS = [
  { id: 'HuggingFaceTB/SmolVLM-256M-Instruct', description: 'The default, and the fastest. 0.5 GB to download.' },
  { id: 'HuggingFaceTB/SmolVLM-500M-Instruct', description: 'Better answers, and still quick. 1.0 GB to download.' },
  { id: 'HuggingFaceTB/SmolVLM2-2.2B-Instruct', description: 'The largest SmolVLM. 9.0 GB to download.' },
  { id: 'Qwen/Qwen3-VL-2B-Instruct', description: 'Reads a picture at its own size. 4.3 GB to download.' },
  { id: 'Qwen/Qwen2.5-VL-3B-Instruct', description: 'Under a non-commercial licence. 7.5 GB to download.' },
  { id: 'Qwen/Qwen2.5-VL-7B-Instruct', description: 'Reads a picture at its own size. 16.6 GB to download.' },
  { id: 'llava-hf/llava-1.5-7b-hf', description: "Sees a picture's central square. 14.1 GB to download." },
  { id: 'OpenGVLab/InternVL2_5-1B', description: 'Reads up to twelve tiles. 1.9 GB to download.' },
  { id: 'OpenGVLab/InternVL2_5-8B', description: 'Reads up to twelve tiles. 16.2 GB to download.' },
  { id: 'OpenGVLab/InternVL3-1B-hf', description: 'Reads up to twelve tiles. 1.9 GB to download.' },
];

/** Without its owner or folder. */
export const modelName = (id: string) => id.split(/[\\/]/).findLast(Boolean) ?? id;
