const MB = 2 ** 20;

/** Input past one of these is refused. docs/formats.md lists them. */
export const LIMITS = {
  /** A prompt file, a file that it includes, or one line of JSON Lines. */
  promptBytes: 64 * MB,
  /** Lines and values in one of those. */
  promptValues: 5_000_000,
  /** The text of one case's messages, images aside. */
  promptCharacters: 2_000_000,
  /** Values in a front matter, once its aliases and includes are expanded. */
  frontMatterValues: 200_000,
  yamlAliases: 5_000,
  /** A template's lines and tags. */
  templatePieces: 10_000,
  /** Expressions and loop turns, over all the cases of a prompt file. */
  templateSteps: 1_000_000,
  imageFileBytes: 256 * MB,
  imagePixels: 120_000_000,
  imagesPerPrompt: 256,
  /** A COCO annotation file. Node holds no longer string. */
  annotationBytes: 500 * MB,
  /** A run file, packed or unpacked. */
  runBytes: 1024 * MB,
  /** `run.json`, inside a run file. */
  runJsonBytes: 128 * MB,
};

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / MB).toLocaleString('en')} MB`;
}

export const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;

export const byteSize = (bytes: number) => (bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : gigabytes(bytes));
