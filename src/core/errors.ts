/** A fault in what the user gave. The message is one line that names the file and the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

/** Bad input that concerns the model, and so would fail every case that uses it. */
export class ModelError extends InputError {}

/** Any bad input that `work` meets is the model's fault, whichever case met it first. */
export async function blamingModel<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? new ModelError(error.message) : error;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
